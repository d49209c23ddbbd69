package mask

import (
	"fmt"
	"reflect"
)

// rule is how the strings of a field are masked. It is the value of the field's `mask` tag, and holds for all that
// the field contains.
type rule string

const (
	everything rule = ""         // any text
	asDocument rule = "document" // a text that may be JSON, which has to stay valid
	asSentence rule = "sentence" // one of retrial's own sentences
	asCommand  rule = "command"  // a command, which must still work when a password is a common word
	never      rule = "never"    // an identifier, a file name, or one of a fixed set of words
)

// Record returns a deep copy of a record with every string masked, but for the fields whose `mask` tag says otherwise.
// Strings are masked one by one, never as encoded JSON, so that a password such as "status" leaves the keys alone.
// An entry of a map, such as a header, is also masked by its key.
func Record[T any](r *Redactor, record T) T {
	w := walker{change: r.maskByRule, changeEntry: func(key, value string) string {
		if hidesWholeValue(key, value) {
			return Masked
		}
		return value
	}}
	w.walk(reflect.ValueOf(&record).Elem(), everything)
	return record
}

// LearnRecord is Learn for every string of a record that Record would mask.
func LearnRecord[T any](r *Redactor, record T) {
	w := walker{change: func(text string, _ rule) string {
		r.Learn(text)
		return text
	}, changeEntry: func(key, value string) string {
		r.AddNamed(key, value)
		return ""
	}}
	w.walk(reflect.ValueOf(&record).Elem(), everything)
}

func (r *Redactor) maskByRule(text string, how rule) string {
	switch how {
	case everything:
		return r.Mask(text)
	case asDocument:
		return r.document(text)
	case asSentence:
		return r.sentence(text)
	case asCommand:
		return r.mask(text, false)
	default:
		panic(fmt.Sprintf("a field has the unknown tag mask:%q", how))
	}
}

// walker changes the strings of a value. It copies whatever the value shares with others before it writes there.
type walker struct {
	change      func(text string, how rule) string
	changeEntry func(key, value string) string // for a map of strings, before change
}

func (w walker) walk(v reflect.Value, how rule) {
	switch v.Kind() {
	case reflect.String:
		if how != never && v.Type() != reflect.TypeFor[string]() {
			how = asCommand // the values of a named type are fixed words, which a weak password may equal
		}
		if how != never && v.Len() > 0 {
			v.SetString(w.change(v.String(), how))
		}
	case reflect.Struct:
		w.walkFields(v, how)
	case reflect.Array:
		for i := range v.Len() {
			w.walk(v.Index(i), how)
		}
	case reflect.Pointer:
		if !v.IsNil() {
			v.Set(w.changed(v.Elem(), how).Addr())
		}
	case reflect.Interface:
		if !v.IsNil() {
			v.Set(w.changed(v.Elem(), how))
		}
	case reflect.Slice:
		w.walkSlice(v, how)
	case reflect.Map:
		w.walkMap(v, how)
	default:
	}
}

// changed returns a changed copy of a value.
func (w walker) changed(v reflect.Value, how rule) reflect.Value {
	duplicate := reflect.New(v.Type()).Elem()
	duplicate.Set(v)
	w.walk(duplicate, how)
	return duplicate
}

func (w walker) walkFields(v reflect.Value, how rule) {
	for field, value := range v.Fields() {
		if !field.IsExported() && (!field.Anonymous || value.Kind() != reflect.Struct) {
			continue // it is not written anywhere
		}
		if own := rule(field.Tag.Get("mask")); own != everything && how != never {
			w.walk(value, own)
		} else {
			w.walk(value, how)
		}
	}
}

func (w walker) walkSlice(v reflect.Value, how rule) {
	switch {
	case v.Len() == 0:
	case v.Type().Elem().Kind() == reflect.Uint8:
		if how != never {
			v.SetBytes([]byte(w.change(string(v.Bytes()), asDocument)))
		}
	default:
		duplicate := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		reflect.Copy(duplicate, v)
		for i := range v.Len() {
			w.walk(duplicate.Index(i), how)
		}
		v.Set(duplicate)
	}
}

func (w walker) walkMap(v reflect.Value, how rule) {
	if v.IsNil() {
		return
	}
	keyRule := asCommand // a key is structure, so a password that is a common word stays in it
	if how == never {
		keyRule = never
	}
	duplicate := reflect.MakeMapWithSize(v.Type(), v.Len())
	for key, value := range v.Seq2() {
		if how != never && key.Kind() == reflect.String && value.Kind() == reflect.String {
			value = reflect.ValueOf(w.changeEntry(key.String(), value.String())).Convert(value.Type())
		}
		duplicate.SetMapIndex(w.changed(key, keyRule), w.changed(value, how))
	}
	v.Set(duplicate)
}
