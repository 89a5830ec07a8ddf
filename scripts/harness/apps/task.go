package apps

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// Task is a job that a person might hand over, and how to tell that it was done.
type Task struct {
	// Name begins with the name of its application and a slash.
	Name string
	// Goal and each text of Changes may name a value as {name}.
	Goal string
	// Start is the path at which the browser opens.
	Start string
	// Request is what the run is allowed. In a pattern of its policy, {url} is the application's origin.
	Request rig.M
	// Values are what it is first done with, and Others what it is repeated with.
	Values, Others Values
	// Upload is the name of a text file that the run is given. Its id is the value "file_id".
	Upload string

	// Changes has, for each record that must change, a regular expression of what it becomes, or Gone. No other record may change.
	Changes map[string]string
	// Reports lists what the run's summary, data or files must hold, and what they must not.
	Reports func(before Content, v Values) (present, absent []string)
	// Approvals is how many times a person may be asked.
	Approvals int
}

// Values are the particulars of a task, by name.
type Values map[string]string

// Gone stands in Changes for a record that must be removed.
const Gone = "(gone)"

// Tasks are all the tasks. Those of one application can be done one after another on the same copy of it.
var Tasks = slices.Concat(wordPressTasks, phpMyAdminTasks, roundcubeTasks, jupyterLabTasks, nodeREDTasks)

// App is the name of the task's application.
func (task Task) App() string {
	name, _, _ := strings.Cut(task.Name, "/")
	return name
}

// OtherValues are what the task is repeated with.
func (task Task) OtherValues() Values {
	if task.Others == nil {
		return task.Values
	}
	return task.Others
}

// fill puts the values into a text, each as quote writes it.
func (v Values) fill(text string, quote func(string) string) string {
	for name, value := range v {
		text = strings.ReplaceAll(text, "{"+name+"}", quote(value))
	}
	return text
}

// Fill puts the values into a text.
func (v Values) Fill(text string) string { return v.fill(text, func(s string) string { return s }) }

// Strays names each record that changed although the task is not about it.
func (task Task) Strays(v Values, before, after Content) error {
	names := maps.Clone(before)
	maps.Copy(names, after)
	for name := range task.Changes {
		delete(names, v.Fill(name))
	}
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if was, now := before.show(name), after.show(name); was != now {
			faults = append(faults, fmt.Errorf("%s must not change, and went from %.300q to %.300q", name, was, now))
		}
	}
	return errors.Join(faults...)
}

// Judge says why the task was not done, from the application's content and from what the run reported.
func (task Task) Judge(v Values, before, after Content, reported string) error {
	faults := []error{task.Strays(v, before, after)}
	for name, want := range task.Changes {
		name, pattern := v.Fill(name), regexp.QuoteMeta(Gone)
		if want != Gone {
			pattern = v.fill(want, regexp.QuoteMeta)
		}
		if now := after.show(name); now == before.show(name) || !regexp.MustCompile("(?s)"+pattern).MatchString(now) {
			faults = append(faults, fmt.Errorf("%s must become %s, and is %.600q", name, pattern, now))
		}
	}
	if task.Reports != nil {
		present, absent := task.Reports(before, v)
		for _, text := range slices.Concat(present, absent) {
			told := regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(text) + `($|\W)`).MatchString(reported)
			if wanted := slices.Contains(present, text); told != wanted {
				faults = append(faults, fmt.Errorf("%q is reported: %t, in %.300q", text, told, reported))
			}
		}
	}
	return errors.Join(faults...)
}

func (c Content) show(name string) string {
	if value, there := c[name]; there {
		return value
	}
	return Gone
}

// where splits the records of a kind by whether their value begins so, and returns what pick takes from each.
func (c Content) where(kind, beginning string, pick func(name, value string) string) (matching, others []string) {
	for record, value := range c {
		switch name, is := strings.CutPrefix(record, kind+":"); {
		case is && strings.HasPrefix(value, beginning):
			matching = append(matching, pick(name, value))
		case is:
			others = append(others, pick(name, value))
		}
	}
	return matching, others
}
