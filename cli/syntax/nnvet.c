// The commands and options of nnvet.
#include "syntax.h"

static const Command commands[] = {
    {"check", "[OPTION]... PATH...", "model", UNLIMITED, FILES, .follows_options = true,
     .help =
         "Check .tflite, .circle, .tosa and .onnx files, C arrays or the text form. PATH may "
         "also be a folder, which is searched to any depth; a bundle such as a .task, .litertlm, "
         ".zip or .gz file, or one model in it as BUNDLE!MEMBER; an nnpackage; a TOSA test's "
         "desc.json; or - for standard input."},
    {"summary", "[OPTION]... PATH...", "model", UNLIMITED, FILES,
     .help = "Show inputs, outputs, operators, parameters and work on one screen. Several models, "
             "or those of a folder, get a row each."},
    {"shapes", "[OPTION]... FILE", "model", 1, FILES,
     .help = "Print each tensor's type and shape, and the conditions on input sizes. Dynamic sizes "
             "are expressions of the inputs' sizes."},
    {"needs", "[OPTION]... FILE", "model", 1, FILES, .follows_options = true,
     .help = "Print the operators, release, profile and memory. The release is the oldest that "
             "runs the model. For tflm, it also prints a resolver."},
    {"place", "--on DEVICE [OPTION]... PATH...", "model", UNLIMITED, FILES,
     .help = "Say which nodes an accelerator takes, and why not the others. The exit status is 1 "
             "if it refuses the whole model."},
    {"diff", "[OPTION]... OLD NEW", "model", 2, FILES,
     .help = "Say what changes for a program that uses a model. The exit status is 1 if one that "
             "is written for OLD can break on NEW. Other weights or inner types are no break."},
    {"show", "[OPTION]... FILE", "model", 1, FILES, .follows_options = true,
     .help = "Print a model's graph, or draw it with its findings. Only html and dot take the "
             "options of check, and they cover every target unless one is given."},
    {"fix", "[OPTION]... FILE -o OUT", "model", 1, FILES,
     .help = "Repair what can be repaired, and write a new file. That file is then checked."},
    {"extract", "[OPTION]... FILE -o OUT", "model", 1, FILES,
     .help = "Write some nodes as a model of their own, and check that. Give either --node, or "
             "--from and --to."},
    {"run", "[OPTION]... FILE", "model", 1, FILES,
     .help = "Run a TOSA graph, and find faults that depend on data."},
    {"explain", "RULE|OPERATOR...", "rule or operator", UNLIMITED, RULES, .follows_options = true,
     .help = "Explain a rule, or what an operator or a device takes."},
    {"rules", "[--target NAME]", .follows_options = true, .help = "List the rules."},
    {"operators", "", .follows_options = true,
     .help = "List the operators, and which runtime has each."},
    {"targets", "", .follows_options = true,
     .help = "List the runtimes, their releases and their evidence, and the devices."},
    {0},
};

static const Option options[] = {
    {"output", "OUT", "fix|extract", FILES, .letter = 'o',
     .help = "The file to write. It has the model's format, or the text form if its name ends in "
             ".nnvet, and is never the input or one of its side files. A link is written through, "
             "and a pipe or device is written to."},
    {"target", "NAME", "check|show", TARGETS, "all", .repeats = true,
     .help = "The runtime to check for, or all that read the format. The format decides otherwise. "
             "Older releases: litert@2.14, tflm@2021-06, ort@1.17."},
    {"target", "NAME", "shapes|fix|extract|diff|summary", TARGETS,
     .help = "The one runtime that will run the model. The format decides otherwise."},
    {"target", "NAME", "rules", TARGETS, .help = "List only the rules of this runtime."},
    {"format", "text|json|sarif", "check",
     .help = "How to print; text unless given. json is one line for each file and target, and "
             "sarif one SARIF 2.1.0 log for all files."},
    {"format", "text|json", "shapes|needs|fix|extract|run|diff",
     .help = "How to print; text unless given. json is one line."},
    {"format", "text|json", "summary",
     .help = "How to print; text unless given. json is one line for each file."},
    {"on", "DEVICE", "place|diff", FILES,
     .help = "xnnpack, gpu, a configuration such as ethos-u55-128, or the path of a device file."},
    {"require-on", "DEVICE", "place", FILES,
     .help = "The same as --on, but exit with 1 if a node stays on the CPU."},
    {"print-device", "DEVICE", "place", FILES,
     .help = "Print a device as a device file, and read no model."},
    {"accept", "OPERATOR", "place", .repeats = true,
     .help = "Let --require-on pass this operator's nodes on the CPU. For a custom one, also say "
             "that the application has its kernel."},
    {"format", "text|json|sarif|html", "place",
     .help = "How to print; text unless given. json is one line for each file, and html a picture "
             "of one."},
    {"format", "text|html|dot", "show",
     .help = "The text form, one offline page, or a graph for Graphviz."},
    {"ignore", "RULE", "check|shapes|show|fix|extract|diff", RULES, .repeats = true,
     .help = "Drop a rule's findings. ADD/rank is the rule of one operator, and rank that of all."},
    {"strict", NULL, "check|show", .help = "Count warnings and unchecked nodes as failure."},
    {"accept", "OPERATOR", "check|show|diff", .repeats = true,
     .help = "Vouch for an operator that nnvet has no rules for. --strict then passes its nodes. "
             "A * at the end stands for any rest."},
    {"lenient", NULL, "check|shapes|show|diff",
     .help = "Turn some errors into warnings. For onnx, those that ONNX Runtime forgives; for "
             "luci, those that it allows with its validation disabled."},
    {"no-delegates", NULL, "check|shapes|show|fix|extract|diff",
     .help = "Judge litert by its plain kernels, as in an application that turns XNNPACK off."},
    {"list-skipped", NULL, "check|show|summary|place",
     .help = "Name each file of a folder that is no model, and say what it is."},
    {"project", "FILE", "check", FILES,
     .help = "Take targets, sizes, devices, accepted operators and ignored rules from this file. "
             "Otherwise each model has the nearest nnvet.json above it."},
    {"no-project", NULL, "check", .help = "Read no nnvet.json, nor the baseline that it names."},
    {"baseline", "FILE", "check", FILES,
     .help = "Fail only on findings that this file does not list. It replaces the baseline that "
             "nnvet.json names."},
    {"no-baseline", NULL, "check", .help = "Report known findings too."},
    {"update-baseline", NULL, "check",
     .help = "Make the baseline list what these models have now. Entries of other models stay."},
    {"prune-baseline", NULL, "check",
     .help = "Remove stale entries from the baseline, and add none."},
    {"resolver", "FILE", "check|show|diff", FILES, .repeats = true,
     .help = "Allow tflm only the operators that this C++ source registers."},
    {"arena-size", "N", "check|show|diff",
     .help = "Fail if the model needs more than N bytes, such as 64K: for tflm its whole arena, "
             "and otherwise its activations."},
    {"pointer-bits", "N", "check|show|diff",
     .help = "Size tflm's arena for pointers of 32 bits, as by default, or of 64."},
    {"npu", "NAME", "check|show",
     .help = "Fail for tflm if Vela compiled the model for another NPU than this one, such as "
             "ethos-u55-128."},
    {"input-shape", "NAME=1,96,96,1", "check|shapes|needs|place|show|diff|summary", .repeats = true,
     .help = "Judge the model with this input at this shape. Other inputs keep their sizes."},
    {"size", "NAME=128", "check|shapes|needs|place|show|diff|summary", .repeats = true,
     .help = "Judge the model with each axis of this name at this size. check, shapes and diff "
             "also take a range, such as seq=1..512, and prove it or find a size that fails."},
    {"size", "NAME=128", "fix", .repeats = true,
     .help = "Make each axis of this name static, and fold what follows from that."},
    {"input-shape", "NAME=1,96,96,1", "fix", .repeats = true,
     .help = "Make an input static, and fold what follows from that."},
    {"for", "DEVICE", "fix", FILES,
     .help =
         "Also make the exact rewrites that move nodes onto this device. They can make a dynamic "
         "batch static."},
    {"unsafe", NULL, "fix", .help = "Also make the fixes that change numbers or the interface."},
    {"node", "N", "extract", .repeats = true, .help = "A node, or a range such as 3-7."},
    {"from", "VALUE", "extract", .repeats = true, .help = "Start at this value, by name or as %7."},
    {"to", "VALUE", "extract", .repeats = true, .help = "End at this value."},
    {"graph", "N", "extract", .help = "The graph that the nodes are in, if not the main one."},
    {"strip-weights", NULL, "extract",
     .help = "Keep only structure, types, shapes and the small operands that decide shapes."},
    {"input", "NAME=FILE", "run", NAMED_FILE, .repeats = true,
     .help = "A .npy file for an input or a variable."},
    {"output-dir", "DIR", "run", FOLDERS, .letter = 'o',
     .help = "Where to save each output, as NAME.npy."},
    {"max-memory", "N", "run", .help = "For the tensors alive at one time. 4G unless given."},
    {"max-iterations", "N", "run", .help = "For all loops and branches. 1000000 unless given."},
    {"threads", "N", "run", .help = "One for each core unless given. Results do not depend on it."},
    {"precise", NULL, "run", .help = "Compute floats as doubles."},
    {"plain", NULL, "run", .help = "Run node by node on one thread, with no tuned kernel."},
    {"tosa-profile", "NAME", "check|show|run|diff", .choices = "PRO-INT|PRO-FP", .repeats = true,
     .help = "Allow only these profiles, such as PRO-INT."},
    {"tosa-extension", "NAME", "check|show|run|diff", .repeats = true,
     .choices = "EXT-INT16|EXT-INT4|EXT-BF16|EXT-FP8E4M3|EXT-FP8E5M2|EXT-FFT|EXT-VARIABLE|"
                "EXT-CONTROLFLOW|EXT-DYNAMIC|EXT-DOUBLEROUND|EXT-INEXACTROUND|EXT-INT64|"
                "EXT-SHAPE|EXT-ARGMIN|EXT-MX-COMMON|EXT-MX-FP4E2M1|EXT-MX-FP6E2M3|EXT-MX-FP6E3M2|"
                "EXT-MX-FP8E4M3|EXT-MX-FP8E5M2|EXT-MX-INT8|EXT-MXFP-CONV|EXT-MXFP|all|none",
     .help = "Allow only these extensions, such as EXT-INT16."},
    {"tosa-level", "8K|none", "check|show|run|diff",
     .help = "Check the limits of this level. Without it, no level is checked."},
    {"help", .letter = 'h', .help = "Print the help."},
    {"version", NULL, "check", .letter = 'V', .help = "Print the version."},
    {0},
};

const Program nnvet_program = {
    "nnvet", "Says whether a model is well formed, and whether a runtime will run it.", commands,
    options,
    "nnvet COMMAND --help says more of a command, and lists its options.\n"
    "Exit status: 0 valid, 1 invalid, 2 unreadable or bad usage, 3 unpredictable.\n"
    "Output to a terminal is coloured unless NO_COLOR is set."};
