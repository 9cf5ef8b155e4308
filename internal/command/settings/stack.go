package settings

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"driftscan/internal/code/eval"
)

// Stack is a root module with variables of its own.
type Stack struct {
	Folder string
	// States is a glob of its states, or "" if they are to be found.
	States      string
	Assignments []eval.Assignment
}

func (r *reader) stack(node *yaml.Node) Stack {
	var stack Stack
	r.entries(node, []string{"config", "states", "var_files", "vars"}, func(key string, node *yaml.Node) {
		switch key {
		case "config":
			stack.Folder = r.text(node)
		case "states":
			stack.States = r.text(node)
		case "var_files":
			for _, item := range items(node) {
				stack.Assignments = append(stack.Assignments, eval.Assignment{File: r.text(item)})
			}
		default:
			for _, item := range items(node) {
				assignment, err := eval.ParseAssignment(r.text(item))
				if err != nil {
					r.fault(item, "vars: %v", err)
				}
				stack.Assignments = append(stack.Assignments, assignment)
			}
		}
	})
	if stack.Folder == "" || strings.ContainsAny(stack.Folder, "=*") {
		r.fault(node, "a stack needs config, which is the folder of one root module")
	}
	return stack
}
