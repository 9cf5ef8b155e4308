package eval

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/code/tfconfig"
)

// Assignment is a file of variables' values, or else one value from the command line.
type Assignment struct {
	File       string
	Name, Text string
}

// ParseAssignment reads NAME=VALUE.
func ParseAssignment(flag string) (Assignment, error) {
	name, text, ok := strings.Cut(flag, "=")
	if !ok || !hclsyntax.ValidIdentifier(name) {
		return Assignment{}, errors.New("give it as NAME=VALUE")
	}
	return Assignment{Name: name, Text: text}, nil
}

// source is a file or a flag that gives root variables their values.
type source struct {
	Assignment
	body *hclsyntax.Body
	// isAutomatic marks a file that was not named.
	isAutomatic bool
	// isExtra marks a value from Terragrunt's extra_arguments. isUnknown marks one that could not be worked out,
	// which without a name may be any variable's.
	isExtra, isUnknown bool
}

func (e *Evaluation) readVarFiles() error {
	var extraFlags []source
	if e.unit != nil {
		e.sources, extraFlags = e.unit.extraSources()
	}
	for _, file := range e.Config.AutomaticVarFiles() {
		e.sources = append(e.sources, source{Assignment: Assignment{File: file}, isAutomatic: true})
	}
	if e.unit != nil && e.Config.Unit.HidesVariables {
		e.sources = append(e.sources, source{isUnknown: true})
	}
	e.sources = append(e.sources, extraFlags...)
	for _, assignment := range e.Assignments {
		e.sources = append(e.sources, source{Assignment: assignment})
	}
	for i, s := range e.sources {
		if s.File == "" {
			continue
		}
		body, err := e.Config.Files.Assignments(filepath.Clean(s.File))
		if err != nil {
			return fmt.Errorf("variables: %w", err)
		}
		e.sources[i].body = body
	}
	return nil
}

// given is the value that a variable was given.
type given struct {
	// argument is in a module's call or in a file of variables. body has it, or is where it would be added.
	argument *hclsyntax.Attribute
	body     *hclsyntax.Body
	// outside says where text comes from, if that is the command line or the environment.
	outside, text string
	// isExtra and isUnknown are its source's.
	isExtra, isUnknown bool
	// input is a Terragrunt unit's, which all else beats.
	input cty.Value
}

func (m *module) given(name string) given {
	if m.caller != nil {
		return given{argument: m.callBlock.Body.Attributes[name], body: m.callBlock.Body}
	}
	var lacking given
	for _, s := range slices.Backward(m.sources) {
		switch {
		case s.isUnknown && s.Name == "", s.isExtra && s.Name == name:
			return given{outside: "Terragrunt's extra_arguments", text: s.Text, isExtra: true, isUnknown: s.isUnknown}
		case s.body == nil && s.Name == name:
			return given{outside: "--var " + name, text: s.Text}
		case s.body == nil:
		case s.body.Attributes[name] != nil:
			return given{argument: s.body.Attributes[name], body: s.body}
		case lacking.body == nil && !s.isAutomatic:
			lacking.body = s.body
		}
	}
	text := m.Getenv("TF_VAR_" + name)
	if text != "" {
		return given{outside: "TF_VAR_" + name, text: text}
	}
	if m.unit != nil {
		lacking.input = m.unit.input(name)
	}
	return lacking
}

func (m *module) variable(name string) cty.Value {
	declared := m.declared.Variables[name]
	if declared == nil {
		return cty.DynamicVal
	}
	return m.once("var."+name, declared.DefRange(), func() cty.Value {
		wanted, defaults := m.typeOf(declared)
		result := m.givenOrDefault(name, wanted)
		if defaults != nil && isSet(unmarked(result)) {
			result = defaults.Apply(result)
		}
		result, err := converted(result, wanted)
		if err != nil {
			m.Refused++
			m.problem(declared.DefRange(), "The value of var.%s is not of its type", name)
			result = cty.DynamicVal
		}
		if m.flag(declared, "sensitive").True() {
			result = result.Mark(sensitive)
		}
		if m.flag(declared, "ephemeral").True() {
			result = result.Mark(ephemeral)
		}
		return result
	})
}

func (m *module) givenOrDefault(name string, wanted cty.Type) cty.Value {
	declared, found := m.declared.Variables[name], m.given(name)
	result := cty.NilVal
	switch {
	case found.isUnknown:
		result = cty.DynamicVal
	case found.isExtra: // like a --var, it may be a secret
		result = m.fromText(found, declared, wanted).Mark(likelySensitive)
	case found.input != cty.NilVal:
		result = m.fromInput(found.input, declared, wanted)
	case found.outside != "":
		result = m.fromText(found, declared, wanted)
	case found.argument != nil && m.caller != nil:
		result = m.caller.bounded(found.argument.Expr)
	case found.argument != nil:
		result = m.top.constant(found.argument.Expr)
	}
	refusesNull := m.flag(declared, "nullable").IsSet() && !m.flag(declared, "nullable").True()
	fallback := declared.Body.Attributes["default"]
	isRefused := result != cty.NilVal && result.IsNull() && refusesNull
	switch {
	case result != cty.NilVal && !isRefused:
		return result
	case fallback == nil && m.caller == nil:
		m.Unset = append(m.Unset, name)
		return cty.DynamicVal
	case fallback == nil:
		m.problem(m.callBlock.DefRange(), "The module needs a value for %s", name)
		return cty.DynamicVal
	case m.caller == nil && m.DoubtsDefaults:
		return cty.DynamicVal
	default:
		return m.top.constant(fallback.Expr)
	}
}

// fromText reads a value from the command line or the environment: as it is, unless its type has parts.
func (m *module) fromText(found given, declared *hclsyntax.Block, wanted cty.Type) cty.Value {
	if wanted.IsPrimitiveType() || declared.Body.Attributes["type"] == nil {
		return cty.StringVal(found.text)
	}
	expression, err := tfconfig.ParseExpression([]byte(found.text), found.outside)
	if err != nil {
		m.problem(declared.DefRange(), "%s is not a value of its type", found.outside)
		return cty.DynamicVal
	}
	return m.top.constant(expression)
}

// constraint is a variable's type, with the defaults of its optional attributes.
type constraint struct {
	wanted   cty.Type
	defaults *typeexpr.Defaults
}

func (e *Evaluation) typeOf(declared *hclsyntax.Block) (cty.Type, *typeexpr.Defaults) {
	found, isKnown := e.constraints[declared]
	written := declared.Body.Attributes["type"]
	if !isKnown && written != nil {
		expression := tfconfig.Unquoted(written.Expr)
		e.analyze(expression) // which puts the limits on its defaults
		var problems hcl.Diagnostics
		found.wanted, found.defaults, problems = typeexpr.TypeConstraintWithDefaults(expression)
		if problems.HasErrors() { // such as Terraform 0.11's bare list and map
			found = constraint{wanted: cty.DynamicPseudoType}
		}
		e.constraints[declared] = found
	}
	if found.wanted == cty.NilType {
		return cty.DynamicPseudoType, nil
	}
	return found.wanted, found.defaults
}

func (m *module) validateVariables() {
	for _, name := range slices.Sorted(maps.Keys(m.declared.Variables)) {
		m.variable(name)
		m.top.check(tfconfig.BlocksNamed(m.declared.Variables[name].Body, "validation"), m.prefix+"var."+name)
	}
}

// check notes each of the validation or precondition blocks whose condition does not hold.
func (s *scope) check(blocks []*hclsyntax.Block, subject string) {
	for _, block := range blocks {
		condition := block.Body.Attributes["condition"]
		if condition == nil {
			continue
		}
		if holds, ok := s.attempt(condition.Expr); !ok || holds.RawEquals(cty.False) {
			s.module.Refused++
			s.module.problem(block.DefRange(), "%s fails a %s", subject, block.Type)
		}
	}
}

// IsSensitive reports whether the root module declares a variable as sensitive.
func (e *Evaluation) IsSensitive(variable string) bool {
	return e.root.flag(e.root.declared.Variables[variable], "sensitive").True()
}
