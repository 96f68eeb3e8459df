#include <stdbool.h>

// The process's environment, and its length.
char **lamella_environment(int *count);

// A watch tells whether a query has been interrupted, or Ctrl-C pressed, since it began.
typedef struct lamella_watch lamella_watch;

// The watch of the call on this thread, which is good until that call returns.
lamella_watch *lamella_current_watch(void);
bool lamella_interrupted(lamella_watch *watch);

// enable_external_access, for the scalar call or the table function's bind on this thread.
bool lamella_has_external_access(void);
