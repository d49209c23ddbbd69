package specs

import (
	"strconv"

	"go.yaml.in/yaml/v3"
)

const (
	deviceExample = "{name: kiosk, width: 1080, height: 1920}"
	maxPixels     = 16384
)

// devices reads names and definitions, and returns the names. A definition holds its name, or stands under it.
func (r *reader) devices(v value, c *Config) []string {
	var names []string
	for _, item := range v.list() {
		if item.Kind != yaml.MappingNode {
			for _, word := range r.words(item) {
				names = append(names, r.name(word, c))
			}
			continue
		}
		if len(item.Content) > 0 && item.Content[1].Kind == yaml.MappingNode && !sameKey(item.Content[0].Value, "viewport") {
			for _, e := range r.dictionary(item, fold) {
				names = append(names, r.fields(e.value).device(value{e.name, "the name"}, c))
			}
			continue
		}
		f := r.fields(value{item.Node, "this device"})
		names = append(names, f.device(f.need("name", deviceExample), c))
	}
	return names
}

func (f *fields) device(nameValue value, c *Config) string {
	name := f.word(nameValue)
	screen := f
	if viewport := f.take("viewport"); !viewport.absent() {
		screen = f.fields(viewport)
		defer screen.done()
	}
	d := Device{
		Width:     f.number(screen.need("width", deviceExample), 1, maxPixels),
		Height:    f.number(screen.need("height", deviceExample), 1, maxPixels),
		Scale:     f.scale(f.take("scale", "deviceScaleFactor")),
		Mobile:    f.flag(f.take("mobile", "isMobile")),
		Touch:     f.flag(f.take("touch", "hasTouch")),
		UserAgent: f.word(f.take("userAgent")),
	}
	f.done()
	if _, taken := c.Custom[name]; taken && name != "" {
		f.fail(nameValue.Node, "the device "+mention(name)+" is defined twice", "keep one of the two")
	}
	if c.Custom == nil {
		c.Custom = map[string]Device{}
	}
	c.Custom[name] = d
	return name
}

func (r *reader) scale(v value) float64 {
	typed := r.word(v)
	if scale, err := strconv.ParseFloat(typed, 64); err == nil && scale > 0 && scale <= 10 {
		return scale
	}
	if typed != "" {
		r.fail(v.Node, "scale cannot be "+mention(typed), "write a number up to 10, such as 2 or 2.5")
	}
	return 0
}
