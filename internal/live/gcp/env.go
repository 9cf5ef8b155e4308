package gcp

// Env looks up environment variables, like os.Getenv.
type Env func(name string) string

// First returns the first of the variables that is set, and its name.
func (env Env) First(names ...string) (setting, name string) {
	for _, name := range names {
		setting := env(name)
		if setting != "" {
			return setting, name
		}
	}
	return "", ""
}

// Project returns the provider's default project, or "".
func (env Env) Project() string {
	project, _ := env.First("GOOGLE_PROJECT", "GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT", "CLOUDSDK_CORE_PROJECT")
	return project
}
