package computer

// Profile is the name under which a computer's logins are stored. No profile of a caller's has a colon.
func Profile(id string) string { return "computer:" + id }
