package udf

import (
	"context"
	"errors"
	"slices"
)

// pathArgumentNames mark a table function that reads files.
var pathArgumentNames = []string{"path", "paths", "file", "files", "directory"}

// checkArguments rejects a function that takes a path, if external access is disabled.
func (b *binding) checkArguments(ctx context.Context, args []Field) error {
	if !slices.ContainsFunc(args, func(arg Field) bool { return slices.Contains(pathArgumentNames, arg.Name) }) {
		return nil
	}
	return b.requireAccess(ctx, "file access is disabled by enable_external_access = false")
}

// checkModel rejects a model that is neither built in nor installed, if external access is disabled.
func (b *binding) checkModel(ctx context.Context, model string) error {
	if model == "" || b.engine.Catalog.Has(model) {
		return nil
	}
	return b.requireAccess(ctx, "model must be a built-in or installed name, since file access is disabled by enable_external_access = false")
}

func (b *binding) requireAccess(ctx context.Context, message string) error {
	if enabled, err := b.host.HasExternalAccess(ctx); err != nil || enabled {
		return err
	}
	return errors.New(message)
}
