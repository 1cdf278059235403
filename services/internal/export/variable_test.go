package export

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"larmor/services/internal/results"
)

func TestBlocksCoverAnArrayInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		dimensions := make([]dimension, random.IntN(5))
		for i := range dimensions {
			dimensions[i].length = 1 + random.IntN(6)
		}
		most, next := 1+random.IntN(60), 0
		for b := range blocksOf(dimensions, most) {
			first, last, size := 0, 0, 1
			for i, d := range dimensions {
				end := int(b.start[i] + b.count[i])
				require.LessOrEqual(t, end, d.length)
				first, last, size = first*d.length+int(b.start[i]), last*d.length+end-1, size*int(b.count[i])
			}
			require.Equal(t, []int{next, next, next + size - 1, size}, []int{b.first, first, last, b.size}, dimensions)
			require.LessOrEqual(t, size, most)
			next += size
		}
		require.Equal(t, int(sizeOf(dimensions)), next)
	}
}

func TestAnInterleavedArrayIsReadFromAnyPlace(t *testing.T) {
	second := interleaved{results.List{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, 1, 3, 2}
	require.Equal(t, 4, second.Len())
	values := make([]float64, 3)
	require.NoError(t, second.ReadAt(values, 1))
	require.Equal(t, []float64{3, 8, 9}, values)
}
