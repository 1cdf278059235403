// Package netcdf writes NetCDF-4 files through Unidata's C library. It loads the library at the first
// use, so that nothing else in the program needs it, and building needs neither it nor a C compiler.
package netcdf

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// ErrNoLibrary means that libnetcdf could not be loaded.
var ErrNoLibrary = errors.New("the NetCDF library cannot be loaded")

// library has the functions of netcdf.h that are used, under their names there without "nc_".
type library struct {
	create       func(path string, mode int32, file *int32) int32
	setFill      func(file, mode int32, old *int32) int32
	defDim       func(file int32, name string, length uintptr, dimension *int32) int32
	defVar       func(file int32, name string, kind, rank int32, dimensions, variable *int32) int32
	putAttText   func(file, variable int32, name string, length uintptr, text *byte) int32
	putAttInt    func(file, variable int32, name string, kind int32, length uintptr, value *int32) int32
	putVara      func(file, variable int32, start, count *uintptr, values unsafe.Pointer) int32
	putVar1Str   func(file, variable int32, index *uintptr, text **byte) int32
	close        func(file int32) int32
	describeCode func(status int32) string
}

var load = sync.OnceValues(func() (*library, error) {
	handle, err := open()
	if err != nil {
		return nil, err
	}
	nc := new(library)
	for name, function := range map[string]any{
		"nc_create": &nc.create, "nc_set_fill": &nc.setFill, "nc_def_dim": &nc.defDim, "nc_def_var": &nc.defVar,
		"nc_put_att_text": &nc.putAttText, "nc_put_att_int": &nc.putAttInt, "nc_put_vara": &nc.putVara,
		"nc_put_var1_string": &nc.putVar1Str, "nc_close": &nc.close, "nc_strerror": &nc.describeCode,
	} {
		address, err := purego.Dlsym(handle, name)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrNoLibrary, err)
		}
		purego.RegisterFunc(function, address)
	}
	return nc, nil
})

func open() (uintptr, error) {
	if path := os.Getenv("LARMOR_NETCDF"); path != "" {
		handle, err := purego.Dlopen(path, purego.RTLD_NOW)
		if err != nil {
			return 0, fmt.Errorf("%w from $LARMOR_NETCDF: %w", ErrNoLibrary, err)
		}
		return handle, nil
	}
	for _, name := range candidates() {
		if handle, err := purego.Dlopen(name, purego.RTLD_NOW); err == nil {
			return handle, nil
		}
	}
	return 0, fmt.Errorf("%w: install libnetcdf with apt or conda, or set LARMOR_NETCDF to its path", ErrNoLibrary)
}

func candidates() []string {
	// The bare name comes only with the headers. Number 11 is release 4.4; the functions have not changed since.
	const oldest, newest = 11, 32
	names := []string{"libnetcdf.so"}
	for number := newest; number >= oldest; number-- {
		names = append(names, fmt.Sprint("libnetcdf.so.", number))
	}
	if prefix := os.Getenv("CONDA_PREFIX"); prefix != "" {
		names = append(names, filepath.Join(prefix, "lib", "libnetcdf.so"))
	}
	return names
}
