package document

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	// pdfMemory is a reader's, in WebAssembly's pages of 64 KB: 512 MB.
	pdfMemory   = 8192
	pdfReaders  = 2
	pdfPatience = time.Minute
	// A PDF of this size and so many pages is interpreted in less time than PDFium is compiled.
	shortSize, shortPages = 512 << 10, 8
)

var errLong = errors.New("the PDF is not a short one")

// PDFium runs as WebAssembly, which sees no file and no network. Each PDF gets an instance of its own.
var (
	interpreted = sync.OnceValues(func() (pdfium.Pool, error) { return startReaders(wazero.NewRuntimeConfigInterpreter()) })
	compiled    = sync.OnceValues(func() (pdfium.Pool, error) { return startReaders(wazero.NewRuntimeConfig()) })
)

func startReaders(engine wazero.RuntimeConfig) (pdfium.Pool, error) {
	return webassembly.Init(webassembly.Config{
		MaxTotal: pdfReaders, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		Context: experimental.WithCompilationWorkers(context.Background(), pdfReaders),
		RuntimeConfig: engine.WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(pdfMemory).WithCloseOnContextDone(true),
	})
}

func readPDF(ctx context.Context, data []byte, offset int) (Content, error) {
	if len(data) <= shortSize {
		if content, err := readWith(ctx, interpreted, data, offset, shortPages); !errors.Is(err, errLong) {
			return content, err
		}
	}
	return readWith(ctx, compiled, data, offset, MaxPages)
}

// readWith gives errLong for a PDF of more than so many pages that is within the limit.
func readWith(ctx context.Context, readers func() (pdfium.Pool, error), data []byte, offset, pages int) (Content, error) {
	pool, err := readers()
	if err != nil {
		return Content{}, fmt.Errorf("start the PDF reader: %w", err)
	}
	reader, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return Content{}, err
	}
	budget, cancel := context.WithTimeout(ctx, pdfPatience)
	defer cancel()
	finished := context.AfterFunc(budget, func() { _ = reader.Kill() }) // It fails only for a reader that is closed.
	content, err := readPages(reader, data, offset, pages)
	if !finished() {
		return Content{}, tooLarge("could not be read within %v", pdfPatience)
	}
	return content, errors.Join(err, reader.Close())
}

func readPages(reader pdfium.Pdfium, data []byte, offset, pages int) (Content, error) {
	opened, err := reader.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdferrors.ErrPassword) {
		return Content{}, unreadable("is a PDF that needs a password")
	} else if err != nil {
		return Content{}, unreadable("is a damaged PDF")
	}
	count, err := reader.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil || count.PageCount == 0 {
		return Content{}, unreadable("is a damaged PDF")
	}
	if count.PageCount > MaxPages {
		return Content{}, tooLarge("has %d pages, and the limit is %d", count.PageCount, MaxPages)
	}
	if count.PageCount > pages {
		return Content{}, errLong
	}
	var text strings.Builder
	written := false
	for i := range count.PageCount {
		got, err := reader.GetPageText(&requests.GetPageText{Page: page(opened.Document, i)})
		if err != nil {
			return Content{}, unreadable("is a PDF whose page %d is damaged", i+1)
		}
		words := strings.TrimSpace(strings.ReplaceAll(got.Text, "\r\n", "\n"))
		if written = written || words != ""; words == "" {
			words = "(This page has no text.)"
		}
		if fmt.Fprintf(&text, "## Page %d of %d\n%s\n", i+1, count.PageCount, words); text.Len() > MaxText {
			return Content{}, tooLarge("holds more than %d MB of text", MaxText>>20)
		}
	}
	if written {
		return Content{Format: "pdf", Text: text.String()}, nil
	}
	return picturePage(reader, opened.Document, min(offset, count.PageCount-1), count.PageCount)
}

func page(document references.FPDF_DOCUMENT, index int) requests.Page {
	return requests.Page{ByIndex: &requests.PageByIndex{Document: document, Index: index}}
}

// picturePage is for a scan, which has no text.
func picturePage(reader pdfium.Pdfium, document references.FPDF_DOCUMENT, index, count int) (Content, error) {
	drawn, err := reader.RenderPageInPixels(&requests.RenderPageInPixels{Page: page(document, index), Width: longestSide, Height: longestSide})
	if err != nil {
		return Content{}, unreadable("is a PDF whose page %d is damaged", index+1)
	}
	defer drawn.Cleanup()
	picture, err := asPicture(drawn.Result.RenderedImage)
	return Content{Format: "pdf", Picture: picture, NextPicture: (index + 1) % count}, err
}
