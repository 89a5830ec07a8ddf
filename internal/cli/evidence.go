package cli

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/client"
)

type runsRecipe struct {
	oneRun
	query
}

// A recipe is always JSON, since it is a file for "run --script".
func (c runsRecipe) Run(ctx context.Context, env Env) error {
	c.JSON = true
	return ask(c.query, env, func(gateway *client.Client) (api.Recipe, error) {
		recipe, err := gateway.Recipe(ctx, c.ID)
		for _, gap := range recipe.Gaps {
			sayf(env.Stderr, "Left out after step %d: %s", gap.AfterStep, plain(gap.Description))
		}
		return recipe, err
	}, nil)
}

type runsArtifacts struct {
	oneRun
	Save string `placeholder:"DIR" predictor:"file" help:"Write each into this folder, as ID-NAME."`
	query
}

func (c runsArtifacts) Run(ctx context.Context, env Env) error {
	return ask(c.query, env, func(gateway *client.Client) (api.ArtifactList, error) {
		list, err := gateway.Artifacts(ctx, c.ID)
		for _, artifact := range list.Artifacts {
			if err == nil && c.Save != "" {
				err = save(ctx, gateway, artifact, c.Save)
			}
		}
		return list, err
	}, func(list api.ArtifactList) [][]string {
		rows := [][]string{{"ARTIFACT", "KIND", "BYTES", "NAME"}}
		for _, a := range list.Artifacts {
			if c.Save != "" {
				a.Name = filepath.Join(c.Save, fileName(a))
			}
			rows = append(rows, []string{a.ID, a.Kind, strconv.FormatInt(a.Size, 10), a.Name})
		}
		return rows
	})
}

var notInFileName = regexp.MustCompile(`[^\pL\pM\pN._-]+`)

// fileName is safe whatever the site called its file, and keeps the extension of a long name.
func fileName(a api.Artifact) string {
	const longest = 150
	name := notInFileName.ReplaceAllString(a.Name, "_")
	return notInFileName.ReplaceAllString(a.ID, "_") + "-" + strings.ToValidUTF8(name[max(0, len(name)-longest):], "")
}

// save gives the file its name only once it is whole.
func save(ctx context.Context, gateway *client.Client, a api.Artifact, folder string) error {
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return err
	}
	content, err := gateway.Artifact(ctx, a.ID)
	if err != nil {
		return err
	}
	defer content.Close()
	file, err := os.CreateTemp(folder, ".partial-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	hash := sha256.New()
	_, err = io.Copy(io.MultiWriter(file, hash), content)
	if err = errors.Join(err, file.Close()); err != nil {
		return fmt.Errorf("save %s: %w", a.ID, err)
	}
	if hex.EncodeToString(hash.Sum(nil)) != a.SHA256 {
		return fmt.Errorf("artifact %s arrived with another hash than the run recorded; try again", a.ID)
	}
	return os.Rename(file.Name(), filepath.Join(folder, fileName(a)))
}
