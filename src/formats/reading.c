#include "formats/reading.h"

#define FETCH_FROM_LFS "run `git lfs install` and `git lfs pull`"
#define FETCH_AGAIN "download or copy the file again, in binary mode, and compare checksums"
#define METADATA_HELP(remedy)                                                                      \
  "an interpreter runs the model, but MediaPipe reads its metadata: " remedy

const Rule file_rules[] = {
    {"file/format",
     "The file is in a format that nnvet reads: .tflite or .circle, also as a C array, .tosa, "
     ".onnx, or the text form.",
     .symptom = "Model provided has model identifier, should be 'TFL3'"},
    {"file/version", "The file has a version of its format that nnvet reads.",
     .help = "convert the model again with a current converter, or use a newer nnvet",
     .symptom = "Model provided is schema version 2 not equal to supported version 3"},
    {"file/limit", "The file stays within nnvet's limits, and within the machine's memory."},
    {"file/truncated", "Everything that the file points to lies inside it.", REFUSED_AT_LOAD,
     .help = FETCH_AGAIN,
     .symptom = "The model is not a valid Flatbuffer buffer; out of range offset"},
    {"file/damaged", "The file's tables, vectors and strings are aligned and well formed.",
     REFUSED_AT_LOAD, .help = FETCH_AGAIN, .symptom = "The model is not a valid Flatbuffer buffer"},
    {"file/incomplete", "The file has the tables and names that a runtime cannot do without.",
     REFUSED_AT_LOAD, .help = "mend the tool that wrote the file",
     .symptom =
         "No subgraph in the model; No buffers in the model; Did not get tensors in subgraph",
     .traits = IS_DAMAGE},
    {"file/index", "Each index names a tensor, buffer, operator code or graph that exists.",
     .help = "a tool removed or reordered entries without renumbering; mend it and save again",
     .symptom = "Invalid tensor index; specifies out of range buffer; Missing registration for "
                "opcode_index",
     .traits = IS_DAMAGE},
    {"file/type", "Each type number is in the schema.", REFUSED_AT_LOAD,
     .help = "if a newer converter wrote the file, it needs a runtime and an nnvet that are as new",
     .symptom = "Unsupported data type in tensor", .traits = IS_DAMAGE},
    {"file/custom-options", "A known custom operator's options are a FlexBuffer map.",
     OUT_OF_BOUNDS, .help = "convert the model again, keeping the operator's attributes",
     .traits = IS_DAMAGE},
    {"file/alignment", "Data stored after the FlatBuffer is aligned for its element type.",
     .severity = WARNING,
     .help = "pad the data to a multiple of 16; some processors fault otherwise"},
    {"file/metadata", "Each metadata entry names a buffer that exists.", .severity = WARNING,
     .help = "the model runs, but tools that read the entry fail; remove it or write it again"},
#ifndef NNVET_GATE
    {"file/open", "The path names a file that can be read, or a folder with model files in it."},
    {"file/changed", "The file stays as it is while it is read.",
     .help = "check it again once the program that writes it has finished"},
    {"file/empty", "The file has contents.",
     .help = "the download or the export failed; check that the writer closed the file"},
    {"file/lfs-pointer", "The file is the model, not Git LFS's placeholder for it.",
     .help = FETCH_FROM_LFS,
     .symptom = "Model provided has model identifier 'ion ', should be 'TFL3'"},
    {"file/web-page", "The file is the model, not a web page about it.",
     .help = "use the site's raw or direct download link, and sign in if it asks",
     .symptom = "Model provided has model identifier 'CTYP', should be 'TFL3'"},
    {"file/archive",
     "The file is a model, or a zip, gzip or LiteRT-LM bundle whose models nnvet can unpack.",
     .help = "if there is a model inside, unpack it and check that"},
    {"file/bundle", "A bundle is whole, and its members match their checksums.",
     .help = FETCH_AGAIN},
    {"file/several-models", "A bundle that is given in place of one model holds only one.",
     .help = "name one, as in 'BUNDLE!MEMBER'; `nnvet summary BUNDLE` lists them"},
    {"file/compressed-member",
     "The members of a .task bundle, and the files after a model with metadata, are not "
     "compressed. MediaPipe refuses them otherwise.",
     .severity = WARNING, .help = "pack them again with `zip -0`, or with MediaPipe's own writer",
     .symptom = "Expected uncompressed zip archive"},
    {"metadata/damaged",
     "TFLITE_METADATA is a sound FlatBuffer, in a version of its schema up to 1.5.0.",
     .severity = WARNING, .help = METADATA_HELP("write the metadata again"),
     .symptom = "Invalid metadata schema version"},
    {"metadata/tensor-count", "The metadata describes as many inputs and outputs as the model has.",
     .severity = WARNING, .help = METADATA_HELP("write the metadata again for this model"),
     .symptom = "Mismatch between number of output tensors and output tensors metadata; Tensor "
                "index is out of range"},
    {"metadata/normalization",
     "A float32 image has one normalization, with a mean and a nonzero deviation for each channel "
     "or for all.",
     .severity = WARNING,
     .help = METADATA_HELP("give the mean and the deviation that the model was trained with"),
     .symptom = "Input tensor has type float32: it requires specifying NormalizationOptions "
                "metadata to preprocess input images"},
    {"metadata/per-channel",
     "A float32 image has the same mean and deviation for every channel. The older TFLite Task "
     "Library takes others, but MediaPipe does not.",
     .severity = WARNING,
     .help = "for MediaPipe, normalize the channels in the model's first layer",
     .symptom = "Per-channel image normalization is not available"},
    {"metadata/color-space", "An image has the channels of the color space in its metadata.",
     .severity = WARNING, .help = METADATA_HELP("correct the color space"),
     .symptom = "Only RGB color space is supported for now"},
    {"metadata/missing-file", "Each file that the metadata needs is packed after the model.",
     .severity = WARNING,
     .help = METADATA_HELP("pack the file again; a tool that rewrites a model often drops it"),
     .symptom = "No associated file with name"},
    {"metadata/labels", "A file of labels or of score calibrations has a line for each class.",
     .severity = WARNING,
     .help = METADATA_HELP("look for a background class, a blank line or another model's file"),
     .symptom = "num_classes == GetLabelMap(cc).size(); Mismatch between number of labels and "
                "display names; Mismatch between number of sigmoids"},
    {"metadata/output-order", "The metadata describes the outputs in the model's order.",
     .severity = NOTE,
     .help = "a task that knows the model's order is not upset; for any other, write the metadata "
             "again"},
    {"file/unconverted",
     "The file is a converted model, not one in another framework's own format.",
     .help = "convert it to .tflite or .onnx first"},
    {"file/mlir", "A TOSA graph has been serialized, and is no longer MLIR.",
     .help = "convert it with `tosa-translate --serialize FILE -o model.tosa`, from a release of "
             "Arm's tosa-tools that reads its version of MLIR"},
    {"file/json", "A TOSA graph in JSON has the fields and the names of the schema, since 1.0.",
     .help = "mend the file; if a newer tool wrote it, convert it with that tool's flatc --binary"},
    {"file/target", "The target reads the file's format.",
     .help = "choose a target for this format, which `nnvet targets` lists, or convert the model"},
    {"file/sizes", "The model has each input, rank and size that --input-shape and --size name."},
    {"file/syntax", "A model in text form follows the grammar in docs/text-form.md."},
    {"file/array", "C source holds one model, as a list of bytes or a string.",
     .help = "write the array again with `xxd -i`, and keep one model to a file"},
    {"file/array-size", "A model's array is declared with room for all its bytes.",
     .help = "leave the brackets empty; a C compiler drops the bytes that do not fit",
     .traits = IS_DAMAGE},
    {"file/array-length", "The length that C source states beside a model's array is the array's.",
     .severity = WARNING,
     .help = "correct it, or use sizeof; code that copies or verifies the model goes by it"},
    {"file/array-alignment", "A model's array is declared with an alignment.", .severity = WARNING,
     .help = "put alignas(16) before it; otherwise the linker may place it where reading a weight "
             "is a hard fault on a Cortex-M"},
    {"file/name",
     "Each name that a TOSA operator or block uses is declared, in reach of that block.",
     .help =
         "a tool renamed or dropped a tensor or a block, and not its uses; mend it and save again",
     .traits = IS_DAMAGE},
    {"file/repeated-name",
     "No two regions of a TOSA graph, blocks of a region or tensors of a block have one name.",
     .help = "make the names unique", .traits = IS_DAMAGE},
    {"file/entry", "A TOSA graph's first region has only one block, or one called main.",
     .severity = WARNING, .help = "call the entry function main"},
    {"file/descriptor", "A TOSA test's desc.json names its graph, in tosa_file.",
     .help = "pass the .tosa file itself"},
    {"file/data-format",
     "A Circle graph is not marked as channels first, which ONE no longer reads.",
     .severity = WARNING, .help = "convert the model again, with channels last"},
    {"file/appended-archive", "An archive of metadata files after the model is complete.",
     .severity = WARNING,
     .help = "the model runs, but its labels or vocabulary are lost; " FETCH_AGAIN},
    {"file/external-data", "A .tflite file holds its own weights, as Interpreter requires.",
     .severity = WARNING,
     .help = "ship those files too, and load the model as a CompiledModel; Interpreter cannot"},
    {"tensor/external-data",
     "A constant's external data lies in a file that exists and is long enough. For ONNX, that is "
     "inside the model's folder.",
     .help = "keep the data file beside the model, under the name that it was saved with",
     .symptom = "should be stored in; are out of bounds or can not be read in full; External "
                "weight slice out of range",
     .traits = ABOUT_EXTERNAL_DATA},
    {"tensor/external-pointer",
     "A constant's external data is the data itself, not Git LFS's placeholder for it.",
     .help = FETCH_FROM_LFS, .traits = ABOUT_EXTERNAL_DATA},
    {"tensor/external-unchecked",
     "External data is checked only in the folder of a model that is opened by its path.",
     .severity = WARNING, .help = "pass the model's path, and keep its data files in its folder",
     .traits = ABOUT_EXTERNAL_DATA},
#endif
    {0},
};

void reading_report(Reading *self, const char *rule, Place place, Message message) {
  if (self->status == READ_WHOLE) {
    Finding finding = {rule_named(file_rules, rule), .place = place, .message = message};
    findings_add(&self->findings, finding);
  }
}

void reading_stop(Reading *self, ReadStatus status, const char *rule, Place place,
                  Message message) {
  if (self->status == READ_WHOLE) {
    self->findings = (Findings){self->findings.arena};
    reading_report(self, rule, place, message);
    self->status = status;
  }
}

bool reading_may_visit(Reading *self, uint64_t count) {
  if (count > self->entries_left) {
    reading_stop(
        self, READ_REFUSED, "file/limit", in_file(),
        SAY("the file shares its parts to describe more entries than its {} byte{s} can hold",
            arg(self->model.file_size)));
    return false;
  }
  self->entries_left -= count;
  return true;
}

void *reading_take(Reading *self, size_t count, size_t entry_size) {
  return reading_may_visit(self, count) ? arena_take(self->findings.arena, count, entry_size)
                                        : NULL;
}
