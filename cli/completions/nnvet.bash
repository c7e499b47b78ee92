# shellcheck shell=bash
# Completes nnvet in bash. Where nothing is offered, bash completes file names.

_nnvet_options() {
  local tosa='--tosa-profile --tosa-extension --tosa-level'
  local verdict='--strict --accept --lenient --ignore'
  local rewrite='--output --target --ignore --format'
  case $1 in
    check | show) echo "--target --resolver --arena-size $tosa --format $verdict --list-skipped" ;;
    needs) echo --format ;;
    fix) echo "$rewrite --input-shape --unsafe" ;;
    extract) echo "$rewrite --node --from --to --graph --strip-weights" ;;
    run) echo "--input --output-dir --max-memory --max-iterations --threads --precise --plain --format $tosa" ;;
  esac
}

_nnvet_rules() {
  "$1" rules 2>/dev/null | awk '$1 ~ "/" { sub(/^\*\//, "", $1); print $1 }'
}

_nnvet_values() {
  local program=$1 command=$2 option=$3
  case $command$option in
    check--format) echo text json sarif ;;
    show--format) echo text html dot ;;
    *--format) echo text json ;;
    check--target | show--target) echo litert tflm circle luci onert tosa onnx ort glow all ;;
    *--target) echo litert tflm circle luci onert tosa onnx ort glow ;;
    *--tosa-profile) echo PRO-INT PRO-FP ;;
    *--tosa-extension)
      echo EXT-{INT16,INT4,BF16,FP8E4M3,FP8E5M2,FFT,VARIABLE,CONTROLFLOW,DYNAMIC,DOUBLEROUND,INEXACTROUND} all none
      ;;
    *--tosa-level) echo 8K none ;;
    *--ignore) _nnvet_rules "$program" ;;
  esac
}

_nnvet() {
  local program=$1 current=$2 previous=$3
  local commands='check needs show fix extract run explain rules operators targets'
  local command=check words
  if ((COMP_CWORD > 1)) && [[ " $commands " == *" ${COMP_WORDS[1]} "* ]]; then
    command=${COMP_WORDS[1]}
  fi
  # bash makes three words of --option=value.
  if [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  if [[ $current == -* ]]; then
    words="$(_nnvet_options "$command") --help"
    ((COMP_CWORD > 1)) || words+=' --version'
  elif [[ $command == explain ]]; then
    words=$(_nnvet_rules "$program")
  else
    words=$(_nnvet_values "$program" "$command" "$previous")
  fi

  COMPREPLY=()
  local word
  while IFS= read -r word; do
    COMPREPLY+=("$word")
  done < <(
    compgen -W "$words" -- "$current"
    if ((COMP_CWORD == 1)) && compgen -W "$commands" -- "$current"; then
      compgen -f -- "$current"
    fi
  )
  # Only file names need quoting, and a slash after a folder.
  if ((COMP_CWORD == 1)); then
    compopt -o filenames 2>/dev/null
  fi
  return 0
}

complete -o default -F _nnvet nnvet
