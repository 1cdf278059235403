package netcdf

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"unsafe"
)

// Type is that of a variable's values.
type Type int32

// The numbers of netcdf.h.
const (
	Float  Type = 5
	Double Type = 6
	String Type = 12

	integer     = 4
	netCDF4     = 0x1000
	noFill      = 0x100
	globalScope = -1
)

// File is one that is being written. After a failure its methods do nothing, and Err has the cause.
type File struct {
	nc  *library
	id  int32
	err error
}

// Dimension is an axis of a File.
type Dimension int32

// Variable is an array in a File.
type Variable struct {
	file *File
	id   int32
	name string
}

// The library is not thread-safe, and HDF5 beneath it keeps state for each thread.
var exclusive sync.Mutex

// Write creates or replaces a file and has fill write it. Every value of each variable must be given.
func Write(path string, fill func(*File) error) error {
	nc, err := load()
	if err != nil {
		return err
	}
	exclusive.Lock()
	defer exclusive.Unlock()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	f := &File{nc: nc}
	if f.do("creating the file", func() int32 { return nc.create(path, netCDF4, &f.id) }); f.err != nil {
		return f.err
	}
	f.do("creating the file", func() int32 { return nc.setFill(f.id, noFill, new(int32)) })
	err = fill(f)
	status := nc.close(f.id)
	f.do("closing the file", func() int32 { return status })
	if errors.Is(err, f.err) {
		return err
	}
	return errors.Join(err, f.err)
}

// Err returns the first failure.
func (f *File) Err() error { return f.err }

func (f *File) do(action string, call func() int32) {
	if f.err != nil {
		return
	}
	if status := call(); status != 0 {
		f.err = fmt.Errorf("%s: %s", action, f.nc.describeCode(status))
	}
}

// AddDimension takes a length above zero.
func (f *File) AddDimension(name string, length int) Dimension {
	var id int32
	f.do("defining "+name, func() int32 { return f.nc.defDim(f.id, name, uintptr(length), &id) })
	return Dimension(id)
}

// AddVariable takes the slowest dimension first, and none for a scalar.
func (f *File) AddVariable(name string, kind Type, dimensions ...Dimension) Variable {
	v := Variable{file: f, name: name}
	f.do("defining "+name, func() int32 {
		return f.nc.defVar(f.id, name, int32(kind), int32(len(dimensions)), (*int32)(unsafe.SliceData(dimensions)), &v.id)
	})
	return v
}

// Global stands for the whole file, to give it attributes.
func (f *File) Global() Variable { return Variable{file: f, id: globalScope} }

// SetText sets an attribute.
func (v Variable) SetText(name, text string) {
	v.file.do("setting "+name, func() int32 {
		return v.file.nc.putAttText(v.file.id, v.id, name, uintptr(len(text)), unsafe.StringData(text))
	})
}

// SetInteger sets an attribute.
func (v Variable) SetInteger(name string, value int32) {
	v.file.do("setting "+name, func() int32 { return v.file.nc.putAttInt(v.file.id, v.id, name, integer, 1, &value) })
}

// Put writes a block of values, which must be of the variable's type and as many as count says.
func Put[Real float32 | float64](v Variable, start, count []uintptr, values []Real) {
	v.file.do("writing "+v.name, func() int32 {
		return v.file.nc.putVara(v.file.id, v.id, unsafe.SliceData(start), unsafe.SliceData(count), unsafe.Pointer(&values[0]))
	})
}

// PutString writes one element of an array of Strings.
func (v Variable) PutString(index []uintptr, text string) {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	terminated := &[]byte(text + "\x00")[0]
	pinner.Pin(terminated)
	v.file.do("writing "+v.name, func() int32 { return v.file.nc.putVar1Str(v.file.id, v.id, unsafe.SliceData(index), &terminated) })
}
