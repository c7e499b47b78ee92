// In the joined file, each of these takes the place of the library's definition of the same name.
// Only that file is compiled.

// The firmware's list says which operators there are.

const Builtin *schema_builtin(const Dialect *dialect, int32_t number) {
  const nnvet_gate_operator *const *entry = ((const Inspection *)dialect)->firmware->operators;
  while (*entry && (*entry)->number != number) {
    entry++;
  }
  return *entry ? &(*entry)->builtin : NULL;
}

bool check_registered(Checker *checker, const Opcode *opcode, Place place) {
  const char *const *own =
      ((const Inspection *)checker->model->dialect)->firmware->custom_operators;
  if (opcode->op || opcode->kind == OPCODE_BROKEN) {
    return false;
  }
  if (!opcode_kernel(checker->target, opcode) &&
      !(opcode->kind == OPCODE_CUSTOM && own && text_is_one_of(opcode->name, own))) {
    report(checker, "operator/unregistered", place, SAY("the firmware lacks the operator"));
  }
  return true;
}

// There are no messages, so nothing needs to know where a number was read.

typedef bool Message;

static Dim read_at(Extent value, Origin origin) { return (Dim){value}; }
static Message copy_message(Arena *arena, Message message) { return message; }

static bool already_said(Check *c, const Finding *finding) {
  return c->state->visits > 1 && c->state->node_failed[finding->place.node];
}

// The types of .tflite and the type variables fit in 32 bits.

typedef uint32_t TypeSet;

#define TYPE_BIT(element) ((TypeSet)(UINT64_C(1) << (element)))
#define MXFP4 0
#define MXINT8 0
#define FOREIGN_TYPES 0
#define ANY_TYPE (TYPE_BIT(FIRST_TYPE_VARIABLE) - F32)

// TFLite Micro can use none of these, so they are refused without being read.

static void read_sparsity(Reader *reader, Table table, Value *value, Place place) {
  if (value->constant) {
    reading_stop(reader->reading, READ_REFUSED, "file/limit", place, NO_MESSAGE);
  }
}

bool check_sparsity(Checker *checker, uint32_t graph, ValueId id) { return false; }

static void read_details(Reader *reader, Table details, Quantization *quantization, Place place) {
  reading_stop(reader->reading, READ_REFUSED, "file/limit", place, NO_MESSAGE);
}

static void read_external_buffers(Reader *reader, Table root) {
  Tables groups = flat_tables(&reader->flat, root, MODEL_EXTERNAL_GROUPS);
  Tables tables = flat_tables(&reader->flat, root, MODEL_EXTERNAL_BUFFERS);
  if (reader_sound(reader, NULL, NO_INDEX) && groups.count + tables.count > 0) {
    reading_stop(reader->reading, READ_REFUSED, "file/limit", in_file(), NO_MESSAGE);
  }
}

// The whole model is in memory, and nothing is written.
static void page_in(Pager *self, const void *bytes, uint64_t size) {}

static void layout_add_appended(FileLayout *self, uint64_t offset, uint64_t size) {}

static void reach(FlatBuffer *self, uint64_t end) {}

static void check_appended_archive(Reader *reader) {}

void list_external_data(Reader *reader, ExternalData data, Place place) {}

static void list_called_model(Reader *reader, const Node *node) {}

static bool list_unchecked(Checker *checker, const Node *node, Place place) { return false; }
