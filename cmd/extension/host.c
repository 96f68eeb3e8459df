//go:build duckdb_use_static_lib

// The entry point, and DuckDB's C API as the Go driver links to it: each call goes to the host.
#define _GNU_SOURCE
#define DUCKDB_C_API __attribute__((visibility("hidden")))
#define DUCKDB_BUILD_STATIC_EXTENSION // keeps the header from redefining the names
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "duckdb_extension.h"
#include "host.h"

extern char *lamellaLoad(char *path);
extern char *lamellaRedact(char *message);
extern char **environ;

static duckdb_ext_api_v1 host;

// Every function but those defined below.
#include "forwarders.inc"

// Fork. A child has none of the Go runtime's threads, so a call into Go could block for ever.

static bool is_forked;
static const char fork_error[] = "lamella: a forked process cannot use the extension that its parent loaded; "
                                 "with multiprocessing, use the spawn start method";

static void mark_forked(void) { is_forked = true; }

__attribute__((constructor)) static void register_fork_handler(void) { pthread_atfork(NULL, NULL, mark_forked); }

// GUARD_CALLBACK defines a setter whose callback fails in a child. The driver has one callback for all functions.
#define GUARD_CALLBACK(setter, function_type, info_type, set_error, prepare)                                           \
	static void (*driver_##setter)(info_type);                                                                         \
	static void guarded_##setter(info_type info) {                                                                     \
		if (is_forked) {                                                                                               \
			host.set_error(info, fork_error);                                                                          \
			return;                                                                                                    \
		}                                                                                                              \
		prepare;                                                                                                       \
		driver_##setter(info);                                                                                         \
	}                                                                                                                  \
	void setter(function_type function, void (*callback)(info_type)) {                                                 \
		driver_##setter = callback;                                                                                    \
		host.setter(function, guarded_##setter);                                                                       \
	}

// GUARD_DESTRUCTOR defines a setter whose destructor does nothing in a child, as when it closes an inherited database.
#define GUARD_DESTRUCTOR(setter, owner_type)                                                                           \
	static _Atomic duckdb_delete_callback_t driver_##setter;                                                           \
	static void guarded_##setter(void *data) {                                                                         \
		if (!is_forked) {                                                                                              \
			driver_##setter(data);                                                                                     \
		}                                                                                                              \
	}                                                                                                                  \
	void setter(owner_type owner, void *data, duckdb_delete_callback_t destroy) {                                      \
		driver_##setter = destroy;                                                                                     \
		host.setter(owner, data, guarded_##setter);                                                                    \
	}

GUARD_DESTRUCTOR(duckdb_scalar_function_set_extra_info, duckdb_scalar_function)
GUARD_DESTRUCTOR(duckdb_scalar_function_set_bind_data, duckdb_bind_info)
GUARD_DESTRUCTOR(duckdb_table_function_set_extra_info, duckdb_table_function)
GUARD_DESTRUCTOR(duckdb_bind_set_bind_data, duckdb_bind_info)
GUARD_DESTRUCTOR(duckdb_init_set_init_data, duckdb_init_info)

// Errors.

// lamella_redact is udf.RedactHostMessage for the Python package. The caller frees the result.
DUCKDB_EXTENSION_API char *lamella_redact(char *message) {
	if (!is_forked) {
		return lamellaRedact(message);
	}
	return strdup(strstr(message, fork_error) ? fork_error : "lamella: this error is hidden, since a forked process cannot redact it");
}

// The driver puts its own name before a scalar function's error.
void duckdb_scalar_function_set_error(duckdb_function_info info, const char *error) {
	const char *own = strstr(error, "lamella: ");
	host.duckdb_scalar_function_set_error(info, own ? own : error);
}

// External access. The driver does not expose a query's settings.

static _Thread_local bool has_external_access;

bool lamella_has_external_access(void) { return has_external_access; }

static bool read_external_access(duckdb_client_context context) {
	duckdb_value value = host.duckdb_client_context_get_config_option(context, "enable_external_access", NULL);
	bool enabled = value && host.duckdb_get_bool(value);
	host.duckdb_destroy_value(&value);
	return enabled;
}

static void prepare_table_bind(duckdb_bind_info info) {
	duckdb_client_context context;
	host.duckdb_table_function_get_client_context(info, &context);
	has_external_access = read_external_access(context);
	host.duckdb_destroy_client_context(&context);
}

// Loading. The driver "opens" the database that is loading the extension.

static pthread_mutex_t loading = PTHREAD_MUTEX_INITIALIZER;
static duckdb_database loading_database;

// ClientContext::IsInterrupted, which the C API lacks. It is NULL in a host that does not export it.
static bool (*is_interrupted)(void *client);

DUCKDB_C_API int32_t duckdb_register_static_extensions(void) { return 0; }

// The driver asks as the library is opened, before there is a host. Every release of DuckDB has this size.
idx_t duckdb_vector_size(void) { return 2048; }

duckdb_state duckdb_open_ext(const char *path, duckdb_database *database, duckdb_config config, char **error) {
	*database = loading_database;
	return DuckDBSuccess;
}

void duckdb_close(duckdb_database *database) {}

static const char *file_of(void *symbol) {
	Dl_info found;
	return dladdr(symbol, &found) ? found.dli_fname : "";
}

DUCKDB_EXTENSION_API bool lamella_init_c_api(duckdb_extension_info info, struct duckdb_extension_access *access) {
	const duckdb_ext_api_v1 *api = access->get_api(info, DUCKDB_EXTENSION_API_VERSION_STRING);
	duckdb_database *database = api ? access->get_database(info) : NULL;
	if (!database) {
		return false;
	}
	if (is_forked) {
		access->set_error(info, fork_error);
		return false;
	}
	pthread_mutex_lock(&loading);
	if (!host.duckdb_connect) {
		host = *api;
		void *library = dlopen(file_of(host.duckdb_connect), RTLD_LAZY | RTLD_NOLOAD);
		is_interrupted = library ? dlsym(library, "_ZNK6duckdb13ClientContext13IsInterruptedEv") : NULL;
	}
	loading_database = *database;
	char *error = host.duckdb_connect == api->duckdb_connect
	                  ? lamellaLoad((char *)file_of(lamella_init_c_api))
	                  : __builtin_strdup("lamella: another copy of DuckDB in this process has loaded it; use one");
	pthread_mutex_unlock(&loading);
	if (error) {
		access->set_error(info, error);
	}
	bool loaded = !error;
	free(error);
	return loaded;
}

char **lamella_environment(int *count) {
	for (*count = 0; environ && environ[*count];) {
		++*count;
	}
	return environ;
}

// Ctrl-C. Python hears it only when its thread is back from DuckDB, so while a query has any of
// Lamella's functions, presses are counted on their way to the host's handler.

static pthread_mutex_t watching = PTHREAD_MUTEX_INITIALIZER;
static int watches;
static struct sigaction host_handler;
static atomic_uint presses;

static void count_press(int signal, siginfo_t *details, void *context) {
	presses++;
	if (host_handler.sa_flags & SA_SIGINFO) {
		host_handler.sa_sigaction(signal, details, context);
	} else {
		host_handler.sa_handler(signal);
	}
}

static void start_counting(void) {
	pthread_mutex_lock(&watching);
	struct sigaction now;
	if (watches++ == 0 && sigaction(SIGINT, NULL, &now) == 0 && now.sa_handler != SIG_DFL && now.sa_handler != SIG_IGN &&
	    now.sa_sigaction != count_press) {
		host_handler = now;
		now.sa_sigaction = count_press;
		now.sa_flags |= SA_SIGINFO | SA_ONSTACK;
		sigaction(SIGINT, &now, NULL);
	}
	pthread_mutex_unlock(&watching);
}

static void stop_counting(void) {
	pthread_mutex_lock(&watching);
	struct sigaction now;
	if (--watches == 0 && sigaction(SIGINT, NULL, &now) == 0 && now.sa_sigaction == count_press) {
		sigaction(SIGINT, &host_handler, NULL);
	}
	pthread_mutex_unlock(&watching);
}

// Scalar calls. DuckDB keeps a watch for each as long as its query runs.

struct lamella_watch {
	void *client;
	unsigned presses;
	bool has_external_access;
};

static duckdb_scalar_function_t driver_call;
static _Thread_local lamella_watch *current_watch;

static void stop_watch(void *watch) {
	if (!is_forked) {
		stop_counting();
	}
	free(watch);
}

static void start_watch(duckdb_init_info info) {
	lamella_watch *watch = is_forked ? NULL : malloc(sizeof *watch);
	if (!watch) {
		return;
	}
	start_counting();
	duckdb_client_context context;
	host.duckdb_scalar_function_init_get_client_context(info, &context);
	// The handle points to a reference to the ClientContext, which outlives the query.
	*watch = (lamella_watch){*(void **)context, presses, read_external_access(context)};
	host.duckdb_destroy_client_context(&context);
	host.duckdb_scalar_function_init_set_state(info, watch, stop_watch);
}

static void call(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output) {
	if (is_forked) {
		host.duckdb_scalar_function_set_error(info, fork_error);
		return;
	}
	current_watch = host.duckdb_scalar_function_get_state(info);
	has_external_access = current_watch && current_watch->has_external_access;
	driver_call(info, input, output);
}

void duckdb_scalar_function_set_function(duckdb_scalar_function function, duckdb_scalar_function_t callback) {
	driver_call = callback; // the driver has one for all functions
	host.duckdb_scalar_function_set_init(function, start_watch);
	host.duckdb_scalar_function_set_function(function, call);
}

lamella_watch *lamella_current_watch(void) { return current_watch; }

bool lamella_interrupted(lamella_watch *watch) {
	return watch && (presses != watch->presses || (is_interrupted && is_interrupted(watch->client)));
}

GUARD_CALLBACK(duckdb_scalar_function_set_bind, duckdb_scalar_function, duckdb_bind_info, duckdb_scalar_function_bind_set_error, )

// Table functions.

GUARD_CALLBACK(duckdb_table_function_set_bind, duckdb_table_function, duckdb_bind_info, duckdb_bind_set_error, prepare_table_bind(info))
GUARD_CALLBACK(duckdb_table_function_set_init, duckdb_table_function, duckdb_init_info, duckdb_init_set_error, )
GUARD_CALLBACK(duckdb_table_function_set_local_init, duckdb_table_function, duckdb_init_info, duckdb_init_set_error, )

static duckdb_table_function_t driver_scan;

static void scan(duckdb_function_info info, duckdb_data_chunk output) {
	if (is_forked) {
		host.duckdb_function_set_error(info, fork_error);
		return;
	}
	driver_scan(info, output);
}

void duckdb_table_function_set_function(duckdb_table_function function, duckdb_table_function_t callback) {
	driver_scan = callback;
	host.duckdb_table_function_set_function(function, scan);
}
