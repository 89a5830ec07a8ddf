package cli

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
)

func (c doctorCommand) checkDatabase(ctx context.Context) (string, error) {
	if c.DatabaseURL == "" {
		return "SQLite in the data folder", nil
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	conn, err := pgx.Connect(ctx, c.DatabaseURL)
	if err != nil {
		return "", fmt.Errorf("%w; start PostgreSQL, or correct RAM_DATABASE_URL", err)
	}
	defer conn.Close(ctx)
	var version string
	var mayCreate bool
	const question = `SELECT current_setting('server_version'), coalesce(has_schema_privilege(current_schema(), 'CREATE'), false)`
	if err := conn.QueryRow(ctx, question).Scan(&version, &mayCreate); err != nil {
		return "", err
	}
	if !mayCreate && c.runs("projector") {
		return "", fmt.Errorf("the user %q may not create tables; make it the database's owner, or grant it CREATE on its schema", conn.Config().User)
	}
	return "PostgreSQL " + version, nil
}
