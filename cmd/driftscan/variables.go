package main

import (
	"errors"

	"github.com/spf13/cobra"

	"driftscan/internal/code/eval"
)

// variableFlags are --var and --var-file. They share one list, since the later of two wins, as in Terraform.
type variableFlags struct{ assignments []eval.Assignment }

func (f *variableFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.Var(assignmentFlag{f, func(file string) (eval.Assignment, error) { return eval.Assignment{File: file}, nil }},
		"var-file", "`file` of values for the code's variables, as for Terraform; repeats")
	flags.Var(assignmentFlag{f, eval.ParseAssignment}, "var", "`NAME=VALUE` for one of the code's variables; repeats")
}

// assignmentFlag is a pflag.Value and a pflag.SliceValue. It never shows a value, which may be a secret.
type assignmentFlag struct {
	*variableFlags
	parse func(string) (eval.Assignment, error)
}

func (f assignmentFlag) Set(text string) error { return f.Append(text) }

func (f assignmentFlag) Append(text string) error {
	assignment, err := f.parse(text)
	f.assignments = append(f.assignments, assignment)
	return err
}

func (f assignmentFlag) Replace([]string) error { return errors.ErrUnsupported }

func (f assignmentFlag) GetSlice() []string { return nil }

func (f assignmentFlag) String() string { return "" }

func (f assignmentFlag) Type() string { return "stringArray" }
