// A DuckDB extension that puts Lamella's macros in the system catalog, where every connection
// sees them and no file keeps them. It loads only in the DuckDB release that it was built for.
#define DUCKDB_EXTENSION_NAME lamella_macros
#define DUCKDB_V2_API_ALLOW_UNSTABLE 1
#include <string.h>

#include "duckdb_extension_v2.h"

DUCKDB_EXTENSION_EXTERN

typedef struct {
	const char *name;
	const char *type; // empty for any type
	enum { REQUIRED, NULL_VALUE, BOOLEAN, INTEGER, DOUBLE, VARCHAR } kind; // of its default
	double number;
	const char *text;
} parameter;

typedef struct {
	const char *name;
	DUCKDB_V2_MACRO_FUNCTION_TYPE type;
	const char *body;
	const parameter *parameters; // ends with one that has no name
} macro;

static const macro macros[] = {
#include "macros.inc"
};

#define TEXT(s) (&(duckdb_v2_str){s, strlen(s)})

// Each function below returns nonzero on failure, with the cause in err.

static int make_default(duckdb_v2_factory_handle factory, const parameter *p, duckdb_v2_logical_type_handle null_type,
                        duckdb_v2_value_handle *value, duckdb_v2_error_info_handle *err) {
	switch (p->kind) {
	case NULL_VALUE:
		return duckdb_v2_value_create_null(factory, null_type, value, err);
	case BOOLEAN:
		return duckdb_v2_value_create_bool(factory, p->number, value, err);
	case INTEGER:
		return duckdb_v2_value_create_int(factory, p->number, value, err);
	case DOUBLE:
		return duckdb_v2_value_create_double(factory, p->number, value, err);
	case VARCHAR:
		return duckdb_v2_value_create_varchar(factory, TEXT(p->text), value, err);
	default:
		return 0;
	}
}

static int add_parameter(duckdb_v2_factory_handle factory, duckdb_v2_function_signature_handle signature, const parameter *p,
                         duckdb_v2_error_info_handle *err) {
	duckdb_v2_logical_type_handle type = NULL, null_type = NULL;
	duckdb_v2_value_handle value = NULL;
	int failed = (*p->type ? duckdb_v2_factory_create_type_from_text(factory, TEXT(p->type), &type, err)
	                       : duckdb_v2_factory_create_type_from_id(factory, DUCKDB_V2_LOGICAL_TYPE_ID_ANY, NULL, NULL, 0, &type, err)) ||
	             duckdb_v2_factory_create_type_from_text(factory, TEXT("\"NULL\""), &null_type, err) ||
	             make_default(factory, p, null_type, &value, err) ||
	             duckdb_v2_function_signature_add_parameter(signature, TEXT(p->name), type, value,
	                                                        DUCKDB_V2_FUNCTION_PARAMETER_KIND_STANDARD, err);
	duckdb_v2_value_destroy(&value);
	duckdb_v2_logical_type_destroy(&null_type);
	duckdb_v2_logical_type_destroy(&type);
	return failed;
}

static int add_macro(duckdb_v2_extension_handle extension, duckdb_v2_factory_handle factory, const macro *m,
                     duckdb_v2_error_info_handle *err) {
	duckdb_v2_macro_function_handle function = NULL;
	duckdb_v2_function_signature_handle signature = NULL;
	int failed = duckdb_v2_macro_function_create(factory, m->type, &function, err) ||
	             duckdb_v2_macro_function_set_name(function, TEXT(m->name), err) ||
	             duckdb_v2_macro_function_set_body(function, TEXT(m->body), err) ||
	             duckdb_v2_macro_function_get_signature(function, &signature, err);
	for (const parameter *p = m->parameters; !failed && p->name; p++) {
		failed = add_parameter(factory, signature, p, err);
	}
	failed = failed || duckdb_v2_extension_register_macro_function(extension, function, err);
	duckdb_v2_macro_function_destroy(&function);
	return failed;
}

DUCKDB_EXTENSION_ENTRYPOINT(duckdb_v2_extension_handle extension, duckdb_v2_context_handle context,
                            duckdb_v2_error_info_handle *err) {
	duckdb_v2_factory_handle factory = NULL;
	int failed = duckdb_v2_context_get_factory(context, &factory, err);
	for (size_t i = 0; !failed && i < sizeof macros / sizeof *macros; i++) {
		failed = add_macro(extension, factory, &macros[i], err);
	}
}
