package rig

// Text is the words of a page of the console, by its path.
func (c Console) Text(t T, path string) string {
	t.Helper()
	answer, err := c.http.Get(c.url + path) //nolint:bodyclose // readPage closes it
	return textOf(readPage(t, answer, err))
}
