// Expands the X-macro lists into the constants that calls.yaml reads.
#define AS_ENUMERATOR(name, value, text) kOp##name = value,
#define AS_TEXT(name, value, text) text
#define AS_NAME(name, text) #name

enum { OP_LIST(AS_ENUMERATOR) kAfterLastOp };
static const char kOpTexts[] = OP_LIST(AS_TEXT);
static const char kHandlerNames[] = HANDLER_LIST(AS_NAME);

static void run_native_checks(void) { CHECK(kAfterLastOp == 9); }
