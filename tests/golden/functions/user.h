// User-defined types and callbacks that the schema refers to.
#ifndef USER_H_
#define USER_H_

typedef enum { kOk, kError } Status;
extern int last_missed_key;

static inline int record_miss(int key) { return (last_missed_key = key) + 100; }
#define on_miss(key) record_miss((int)(key))

#endif
