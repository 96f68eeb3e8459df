package lamella_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/lamella-sql/lamella"
)

func Example() {
	ctx := context.Background()
	db, err := lamella.Open(ctx, lamella.Config{Home: "lib/lamella"})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = db.Close() }()

	var name, status string
	err = db.QueryRowContext(ctx, "SELECT concept_name, status FROM phenotypes(?, model := 'fast')", "No ptosis.").Scan(&name, &status)
	fmt.Println(name, status, err)

	_, err = db.ExecContext(ctx, "FROM ner('Mice.', model := 'missing')")
	fmt.Println(errors.Is(err, lamella.ErrUnknownModel))
	// Output:
	// Ptosis absent <nil>
	// true
}
