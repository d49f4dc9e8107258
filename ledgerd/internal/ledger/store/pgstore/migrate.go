package pgstore

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5"
)

// A schema's version is the number of these files that it has had. A released one is never edited.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

var migrations, _ = fs.Glob(migrationFiles, "migrations/*.sql") // sorted; only a bad pattern fails

// migrate applies the missing migrations, all or none, while no process can update.
func migrate(ctx context.Context, config *pgx.ConnConfig) error {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if encoding := conn.PgConn().ParameterStatus("server_encoding"); encoding != "UTF8" {
		return fmt.Errorf("database %s is encoded in %s, which cannot hold every text; make one with: createdb --encoding UTF8 --template template0",
			config.Database, encoding)
	}
	return pgx.BeginTxFunc(ctx, conn, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, limitIdling+";"+takeLock); err != nil {
			return err
		}
		version, err := versionOf(ctx, tx)
		if err != nil || version >= len(migrations) {
			return cmp.Or(err, understood(version))
		}
		for _, name := range migrations[version:] {
			statements, _ := migrationFiles.ReadFile(name) // it is embedded
			if _, err := tx.Exec(ctx, string(statements)); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		_, err = tx.Exec(ctx, "UPDATE kept.store SET version = $1, stamp = 'migrated'", len(migrations))
		return err
	})
}

func versionOf(ctx context.Context, tx pgx.Tx) (version int, err error) {
	var exists bool
	err = tx.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = 'kept' AND tablename = 'store')").Scan(&exists)
	if err == nil && exists {
		err = tx.QueryRow(ctx, "SELECT version FROM kept.store").Scan(&version)
	}
	return version, err
}

func understood(version int) error {
	if version > len(migrations) {
		return fmt.Errorf("the database has schema %d, from a newer ledgerd, and this one knows only up to %d; upgrade it", version, len(migrations))
	}
	return nil
}
