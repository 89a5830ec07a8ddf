package rig

import "strings"

// Invite adds a person, whose address is their name at example.com, and returns {person, link}.
func (a Account) Invite(t T, name, role string) JSON {
	t.Helper()
	body := M{"name": name, "email": strings.ToLower(name) + "@example.com", "role": role}
	return a.admin.Post(t, "/api/admin/accounts/"+a.ID+"/people", body).OK(t).JSON
}
