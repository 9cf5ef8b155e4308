// Package tfplugin5 has the numbers of the fields that we use of plugin protocol 5, each named after its message.
package tfplugin5

// The calls' requests and replies.
const (
	// RequestType is the resource's type, in each request that is about one.
	RequestType = 1
	// ReplyState is the resource, in each reply that has one.
	ReplyState = 1

	SchemasProvider    = 1
	SchemasResources   = 2
	SchemasDiagnostics = 4

	ConfigureVersion     = 1
	ConfigureConfig      = 2
	ConfigureDiagnostics = 1

	UpgradeVersion     = 2
	UpgradeRawState    = 3
	UpgradeDiagnostics = 2

	ReadState        = 2
	ReadPrivate      = 3
	ReadDiagnostics  = 2
	ReadReplyPrivate = 3

	ImportID          = 2
	ImportResources   = 1
	ImportDiagnostics = 2
	ImportedType      = 1
	ImportedState     = 2
	ImportedPrivate   = 3

	// PlanPrior is followed by PlanProposed, and that by the configuration.
	PlanPrior       = 2
	PlanProposed    = 3
	PlanPrivate     = 5
	PlanReplaces    = 2
	PlanDiagnostics = 4

	ValidateConfig       = 2
	ValidateCapabilities = 3
	ValidateDiagnostics  = 1
)

// The messages inside those.
const (
	EntryKey   = 1
	EntryValue = 2

	RawStateJSON = 1
	RawStateFlat = 2

	ValueMsgpack        = 1
	CapabilityWriteOnly = 1

	DiagnosticSeverity = 1
	DiagnosticSummary  = 2
	DiagnosticDetail   = 3

	PathSteps     = 1
	StepAttribute = 1
)

// The parts of a schema.
const (
	SchemaVersion = 1
	SchemaBlock   = 2

	BlockAttributes = 2
	BlockNested     = 3
	BlockDeprecated = 6

	AttributeName       = 1
	AttributeType       = 2
	AttributeRequired   = 4
	AttributeOptional   = 5
	AttributeComputed   = 6
	AttributeSensitive  = 7
	AttributeDeprecated = 9
	AttributeWriteOnly  = 10

	NestedName     = 1
	NestedBlock    = 2
	NestedNesting  = 3
	NestedMinItems = 4
	NestedMaxItems = 5
)

// The values of enumerations.
const (
	SeverityError = 1

	NestingSingle = 1
	NestingList   = 2
	NestingSet    = 3
	NestingMap    = 4
	NestingGroup  = 5
)
