// Reads the model's header, and lists its graph and its functions.
#include "formats/onnx/onnx.h"

#include "formats/onnx/reader.h"

static bool is_model_field(uint32_t tag) {
  return tag == ONNX_MODEL_IR_VERSION || tag == ONNX_MODEL_PRODUCER ||
         tag == ONNX_MODEL_PRODUCER_VERSION || tag == ONNX_MODEL_DOMAIN ||
         tag == ONNX_MODEL_VERSION || tag == ONNX_MODEL_DOC || tag == ONNX_MODEL_GRAPH ||
         tag == ONNX_MODEL_IMPORT || tag == ONNX_MODEL_METADATA;
}

// What the outermost fields of a protobuf suggest.
typedef struct {
  bool has_graph;
  bool has_import;
  bool has_element_type;
  bool damaged;
  bool cut_in_graph;
} Outline;

static Outline outline_of(const uint8_t *bytes, size_t size, Pager *pager) {
  Span rest = size > 0 ? (Span){bytes, bytes + size} : (Span){0};
  ProtoDamage damage = {0};
  Outline found = {0};
  proto_page_in_head(pager, rest);
  for (ProtoField field; proto_next(&rest, &field, &damage); proto_page_in_head(pager, rest)) {
    found.has_graph |= field.tag == ONNX_MODEL_GRAPH;
    found.has_element_type |= field.tag == ONNX_TENSOR_TYPE;
    if (field.tag == ONNX_MODEL_IMPORT && span_size(field.bytes) > 0) {
      page_in(pager, field.bytes.next, 1);
      uint8_t first = *field.bytes.next;
      found.has_import |= first == ONNX_IMPORT_DOMAIN || first == ONNX_IMPORT_VERSION;
    }
  }
  found.damaged = damage.at != NULL;
  found.cut_in_graph =
      damage.at && damage.missing > 0 && damage.at < bytes + size && *damage.at == ONNX_MODEL_GRAPH;
  return found;
}

// Writers put the version first, which lets a damaged file be recognised.
static bool starts_like_model(const uint8_t *bytes, size_t size) {
  enum { LARGEST_LIKELY_IR = 64 };
  return size >= 3 && bytes[0] == ONNX_MODEL_IR_VERSION && bytes[1] >= ONNX_OLDEST_IR &&
         bytes[1] < LARGEST_LIKELY_IR && bytes[2] != ONNX_MODEL_IR_VERSION &&
         is_model_field(bytes[2]);
}

Likeness recognise_onnx(const uint8_t *bytes, size_t size, Pager *pager) {
  Outline found = outline_of(bytes, size, pager);
  if (starts_like_model(bytes, size)) {
    return found.has_graph || found.cut_in_graph ? CERTAIN : POSSIBLE;
  }
  if (!found.has_graph || found.damaged) {
    return UNLIKE;
  }
  // A lone tensor has its int64 data and its name where a model has its graph and its imports.
  bool may_be_model = !found.has_element_type && is_model_field(bytes[0]);
  return found.has_import ? CERTAIN : may_be_model ? POSSIBLE : UNLIKE;
}

void onnx_report(OnnxReader *reader, const Op *op, const char *rule, Place place, Message message) {
  if (reader->reading->status == READ_WHOLE) {
    findings_add(&reader->reading->findings, (Finding){dialect_rule(&onnx_dialect, op, rule), op,
                                                       .place = place, .message = message});
  }
}

static void stop_at_damage(OnnxReader *reader) {
  const ProtoDamage *damage = &reader->damage;
  size_t size = reader->reading->model.file_size;
  size_t at = (size_t)(damage->at - reader->start);
  if (damage->missing > 0 && damage->limit == reader->start + size) {
    reading_stop(reader->reading, READ_DAMAGED, "file/truncated", in_file(),
                 SAY("the file is truncated or damaged: it has {} byte{s}, but the field at byte "
                     "{} needs {} more",
                     arg(size), arg(at), arg(damage->missing)));
  } else {
    reading_stop(reader->reading, READ_DAMAGED, "file/damaged", in_file(),
                 SAY("the field at byte {} {}", arg(at),
                     arg(damage->missing > 0 ? "runs past the message that holds it"
                                             : "is no protobuf field")));
  }
}

static void add_function(OnnxReader *reader, Span function) {
  Text name = span_text(proto_find(function, ONNX_FUNCTION_NAME));
  Text domain = span_text(proto_find(function, ONNX_FUNCTION_DOMAIN));
  Text key = onnx_function_key(reader, domain, name,
                               span_text(proto_find(function, ONNX_FUNCTION_OVERLOAD)));
  uint32_t index = (uint32_t)reader->graphs.count;
  key.chars = key.chars ? arena_copy(reader->arena, key.chars, key.length, 1) : NULL;
  if (key.chars && vector_push(&reader->graphs, reader->arena, &(Graph){0}, 1, sizeof(Graph)) &&
      names_set(&reader->functions, reader->arena, key, index) != NO_INDEX) {
    onnx_report(
        reader, NULL, "graph/repeated-function", in_graph(index),
        SAY("another function of the domain {} is already called {}", arg(domain), arg(name)));
  }
}

static void check_ir_version(OnnxReader *reader) {
  int64_t version = reader->reading->model.ir_version;
  if (version < ONNX_OLDEST_IR) {
    reading_stop(reader->reading, READ_REFUSED, "file/version", in_file(),
                 SAY("the model has IR version {}; nnvet reads {} and later", arg(version),
                     arg(ONNX_OLDEST_IR)));
  } else if (version > ONNX_NEWEST_IR) {
    onnx_report(
        reader, NULL, "graph/newer-ir", in_file(),
        SAY("the model has IR version {}, and is read as {}", arg(version), arg(ONNX_NEWEST_IR)));
  }
}

static void add_metadata_key(OnnxReader *reader, Names *keys, Span entry) {
  Text key = span_text(proto_find(entry, ONNX_ENTRY_KEY));
  if (names_set(keys, reader->arena, key, 0) != NO_INDEX) {
    onnx_report(reader, NULL, "graph/repeated-metadata", in_file(),
                SAY("metadata_props has the key {} twice", arg(key)));
  }
}

// Returns the main graph.
static Span read_header(OnnxReader *reader, Span message, Imports *imports) {
  Span graph = onnx_message(reader, message, ONNX_MODEL_GRAPH);
  Names metadata_keys = {0};
  for (ProtoField field; onnx_next(reader, &message, &field);) {
    if (field.tag == ONNX_MODEL_IR_VERSION) {
      reader->reading->model.ir_version = (int64_t)field.number;
    } else if (field.tag == ONNX_MODEL_IMPORT) {
      onnx_add_import(reader, imports, field.bytes);
    } else if (field.tag == ONNX_MODEL_FUNCTION) {
      add_function(reader, field.bytes);
    } else if (field.tag == ONNX_MODEL_METADATA) {
      add_metadata_key(reader, &metadata_keys, field.bytes);
    } else if (field.tag == ONNX_MODEL_TRAINING) {
      reader->reading->model.hides_uses = true;
    }
  }
  check_ir_version(reader);
  if (!graph.next || imports->list.count == 0) {
    reading_stop(reader->reading, READ_DAMAGED, "file/incomplete", in_file(),
                 SAY("the model {}; it may be cut short",
                     arg(graph.next ? "imports no opset" : "has no graph")));
  }
  return graph;
}

static void assemble(OnnxReader *reader, const Imports *imports) {
  Model *model = &reader->reading->model;
  model->graphs = reader->graphs.items;
  model->graph_count = (uint32_t)reader->graphs.count;
  model->symbols = reader->symbols.items;
  model->symbol_count = (uint32_t)reader->symbols.count;
  model->imports = imports->list.items;
  model->import_count = (uint32_t)imports->list.count;
  model->externals = reader->externals.items;
  model->external_count = (uint32_t)reader->externals.count;
  onnx_install_opcodes(&reader->opcodes, reader->reading);
}

void read_onnx(Reading *reading, const Dialect *dialect, const uint8_t *bytes, size_t size) {
  OnnxReader reader = {reading, reading->findings.arena, bytes,
                       .if_used = {reading->findings.arena}};
  reading->format = onnx_dialect.name;
  reading->model = (Model){dialect, .file = bytes, .file_size = size, .pager = reading->pager};
  reading->entries_left = ENTRIES_ALWAYS_ALLOWED + (uint64_t)size / 2;
  if (size > INT32_MAX) {
    reading_stop(reading, READ_DAMAGED, "file/damaged", in_file(),
                 SAY("the file has {} bytes, but a protobuf has less than 2 GiB; save the weights "
                     "as external data",
                     arg(size)));
    return;
  }
  Span message = {bytes, bytes + size};
  onnx_verify(&reader, message);
  if (reader.damage.at) {
    stop_at_damage(&reader);
  }
  if (!reading_goes_on(reading)) {
    return;
  }
  if (reader.garbled.chars) {
    onnx_report(&reader, NULL, "graph/text-encoding", in_file(),
                SAY("the string {} is not UTF-8", arg(reader.garbled)));
  }
  vector_push(&reader.graphs, reader.arena, &(Graph){0}, 1, sizeof(Graph));
  reader.broken_opcode = onnx_add_opcode(&reader.opcodes, reading, (Opcode){.kind = OPCODE_BROKEN});
  Imports imports = {0};
  reader.model_imports = &imports;
  Span graph = read_header(&reader, message, &imports);
  if (reader.functions.count > 0) {
    reader.call_opcode =
        onnx_opcode(&reader.opcodes, reading, text_of(""), text_of(onnx_call_op.name), 1);
  }
  if (reading_goes_on(reading)) {
    onnx_read_graph(&reader, graph, 0, NULL, &imports);
  }
  uint32_t function = 1;
  for (ProtoField field; onnx_next(&reader, &message, &field);) {
    if (field.tag == ONNX_MODEL_FUNCTION) {
      onnx_read_function(&reader, field.bytes, function++);
    }
  }
  onnx_list_other_externals(&reader);
  if (reading_goes_on(reading)) {
    onnx_report_used_storage(&reader);
    assemble(&reader, &imports);
  }
}
