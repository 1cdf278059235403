package events

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	v1 "larmor/services/gen/larmor/v1"
)

// sample is a value that is not the default. `blank` gives the field's type.
func sample(field protoreflect.FieldDescriptor, blank protoreflect.Value) protoreflect.Value {
	if field.Message() != nil {
		fill(blank.Message(), nil)
		return blank
	}
	return protoreflect.ValueOf(map[protoreflect.Kind]any{
		protoreflect.BoolKind: true, protoreflect.StringKind: "φ \"x\"", protoreflect.DoubleKind: -0.1,
		protoreflect.Uint32Kind: uint32(3), protoreflect.Uint64Kind: uint64(1<<63 + 1),
		protoreflect.Int32Kind: int32(5), protoreflect.Int64Kind: int64(7), protoreflect.EnumKind: protoreflect.EnumNumber(2),
	}[field.Kind()])
}

// fill sets every field, and of a oneof's the chosen one.
func fill(message protoreflect.Message, chosen protoreflect.FieldDescriptor) {
	for i := range message.Descriptor().Fields().Len() {
		switch field := message.Descriptor().Fields().Get(i); {
		case chosen != nil && field.ContainingOneof() != nil && field != chosen:
		case field.IsMap():
			entries := message.Mutable(field).Map()
			entries.Set(protoreflect.ValueOf("N_XI").MapKey(), sample(field.MapValue(), entries.NewValue()))
		case field.IsList():
			list := message.Mutable(field).List()
			list.Append(sample(field, list.NewElement()))
		default:
			message.Set(field, sample(field, message.NewField(field)))
		}
	}
}

func TestEveryFieldOfEveryKindIsRead(t *testing.T) {
	kinds := new(v1.Event).ProtoReflect().Descriptor().Oneofs().ByName("kind").Fields()
	require.Positive(t, kinds.Len())
	for i := range kinds.Len() {
		want := new(v1.Event)
		fill(want.ProtoReflect(), kinds.Get(i))
		line, err := protojson.Marshal(want)
		require.NoError(t, err)
		got := decode(line)
		assert.True(t, proto.Equal(want, got), "%s gave %v", line, got)
	}
}

func TestANumberThatWasNotFiniteIsZero(t *testing.T) {
	report := decode([]byte(`{"version":1,"report":{"step":4,"checksum":null}}`)).GetReport()
	assert.True(t, proto.Equal(&v1.Report{Step: 4}, report), "%v", report)
}
