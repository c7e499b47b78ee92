#compdef nnvet

_nnvet_rules() {
  local -a rules
  rules=($($program rules 2>/dev/null | awk '$1 ~ "/" { sub(/^\*\//, "", $1); print $1 }'))
  compadd "$@" -a rules
}

_nnvet_command_or_file() {
  _describe command subcommands
  _files
}

local program=$words[1] command=check
local targets='litert tflm circle luci onert tosa onnx ort glow'
local -a subcommands extensions tosa check rewrite options

subcommands=(
  'check:check models'
  'needs:print the operators, release, profile and memory'
  'show:print a graph, or draw it with its findings'
  'fix:repair what can be repaired'
  'extract:write some nodes as a model of their own'
  'run:run a TOSA graph'
  'explain:explain a rule or an operator'
  'rules:list the rules'
  'operators:list the operators'
  'targets:list the runtimes'
)
extensions=(EXT-{INT16,INT4,BF16,FP8E4M3,FP8E5M2,FFT,VARIABLE,CONTROLFLOW,DYNAMIC,DOUBLEROUND,INEXACTROUND})
tosa=(
  '*--tosa-profile=[allow only these profiles]:profile:(PRO-INT PRO-FP)'
  "*--tosa-extension=[allow only these extensions]:extension:($extensions all none)"
  '--tosa-level=[check the limits of a level]:level:(8K none)'
)
check=(
  "*--target=[the runtime to check for]:target:($targets all)"
  '*--resolver=[allow only the operators that this source registers]:C++ source:_files'
  '--arena-size=[fail if the activations need more]:bytes: '
  '--strict[count warnings and unchecked nodes as failure]'
  '*--accept=[vouch for an operator that has no rules]:operator: '
  '--lenient[allow what luci and ONNX Runtime forgive]'
  '--list-skipped[name each file of a folder that is no model]'
  '*--ignore=[drop the findings of a rule]:rule:_nnvet_rules'
  $tosa
)
rewrite=(
  '(-o --output)'{-o+,--output=}'[the file to write]:file:_files'
  "--target=[the runtime that will run the model]:target:($targets)"
  '*--ignore=[drop the findings of a rule]:rule:_nnvet_rules'
  '--format=[how to print]:format:(text json)'
  ':model:_files'
)

if (( CURRENT > 2 && ${subcommands[(I)${(b)words[2]}:*]} )); then
  command=$words[2]
  shift words
  (( CURRENT-- ))
elif (( CURRENT == 2 )); then
  options=('(- *)'{-V,--version}'[print the version]' ':command or model:_nnvet_command_or_file')
fi

case $command in
  check) options+=($check '--format=[how to print]:format:(text json sarif)' '*:model:_files') ;;
  needs) options+=('--format=[how to print]:format:(text json)' ':model:_files') ;;
  show) options+=($check '--format=[what to make]:format:(text html dot)' ':model:_files') ;;
  fix)
    options+=(
      $rewrite
      '*--input-shape=[make an input static]:NAME=1,96,96,1: '
      '--unsafe[also make fixes that change numbers or the interface]'
    )
    ;;
  extract)
    options+=(
      $rewrite
      '*--node=[a node, or a range such as 3-7]:node: '
      '*--from=[start at this value]:value: '
      '*--to=[end at this value]:value: '
      '--graph=[the graph that the nodes are in]:graph: '
      '--strip-weights[zero the weights, and replace the names]'
    )
    ;;
  run)
    options+=(
      $tosa
      '*--input=[a .npy file for an input or a variable]:NAME=FILE:{compset -P "*="; _files}'
      '(-o --output-dir)'{-o+,--output-dir=}'[where to save the outputs]:folder:_files -/'
      '--max-memory=[for the tensors that are alive at one time]:bytes: '
      '--max-iterations=[for all loops and branches together]:count: '
      '--threads=[one for each core unless given]:count: '
      '--precise[compute floats as doubles]'
      '--plain[leave out the tuned kernels]'
      '--format=[how to print]:format:(text json)'
      ':model:_files'
    )
    ;;
  explain) options+=('*:rule:_nnvet_rules') ;;
esac

_arguments -S '(- *)'{-h,--help}'[print the help]' $options
