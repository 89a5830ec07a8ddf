package console

import (
	"cmp"
	"encoding/json"
	"mime"

	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

var _ = register(section{Routes: []route{get("/runs/{id}/recipe", core.Operate, recipeFile), get("/artifacts/{id}", core.Read, artifact)}})

func artifact(v *visit) error {
	b, data, err := v.core.NamedArtifact(v.ctx, v.who, v.id(), v.r.FormValue("name"))
	if err != nil {
		return err
	}
	disposition := "attachment"
	if b.MediaType == "image/png" || b.MediaType == "image/jpeg" {
		disposition = "inline"
	}
	named := mime.FormatMediaType(disposition, map[string]string{"filename": b.Name})
	return v.attach(cmp.Or(named, disposition), cmp.Or(b.MediaType, "application/octet-stream"), data)
}

func recipeFile(v *visit) error {
	recipe, err := v.core.Recipe(v.ctx, v.who, v.id())
	if err != nil {
		return err
	}
	text, err := json.MarshalIndent(recipe, "", "  ")
	if err != nil {
		return err
	}
	return v.attach("attachment; filename=recipe.json", "application/json", text)
}
