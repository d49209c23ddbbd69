package evidence

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"slices"
	"time"
)

// Frames wait for the verdict in an IVF file of JPEGs: a header, then each frame's size, time and bytes.
// It is the simplest container with timestamps that ffmpeg reads.
type ivfHeader struct {
	Magic            [4]byte
	Version, Length  uint16
	Codec            [4]byte
	Width, Height    uint16
	TicksPerSecond   uint32
	Scale, Frames, _ uint32
}

const (
	ivfHeaderBytes = 32
	ivfFrameBytes  = 12
	// lastFrameHold keeps the failure on screen for long enough to be seen, and gives a lone frame a duration.
	lastFrameHold = 500 * time.Millisecond
)

// clip is frames that are ready to play: readable, in strict order from time 0, with the last one repeated at the end.
type clip struct {
	frames []frame
	size   image.Point // fits every frame, and is even, as video codecs need
}

func newClip(frames []frame, end time.Duration) clip {
	var f clip
	for _, next := range frames {
		config, err := jpeg.DecodeConfig(bytes.NewReader(next.jpeg))
		if err != nil {
			continue
		}
		f.size = image.Pt(max(f.size.X, (config.Width+1)&^1), max(f.size.Y, (config.Height+1)&^1))
		if n := len(f.frames); n == 0 {
			next.at = 0
		} else {
			next.at = max(next.at.Truncate(time.Millisecond), f.frames[n-1].at+time.Millisecond)
		}
		f.frames = append(f.frames, next)
	}
	if n := len(f.frames); n > 0 {
		last := f.frames[n-1]
		f.frames = append(f.frames, frame{last.jpeg, max(end, last.at+lastFrameHold)})
	}
	return f
}

// endingOn adds a screenshot as the clip's last picture. A screencast is throttled, so it may have missed what
// the attempt ended on.
func (f clip) endingOn(screenshot []byte) clip {
	var last bytes.Buffer
	picture, err := png.Decode(bytes.NewReader(screenshot))
	if err != nil || jpeg.Encode(&last, picture, nil) != nil {
		return f
	}
	if len(f.frames) == 0 {
		return newClip([]frame{{jpeg: last.Bytes()}}, 0)
	}
	held := len(f.frames) - 1
	end := f.frames[held].at
	f.frames = append(slices.Clone(f.frames[:held]), frame{last.Bytes(), end}, frame{last.Bytes(), end + lastFrameHold})
	return f
}

func (f clip) marshal() []byte {
	out, _ := binary.Append(nil, binary.LittleEndian, ivfHeader{
		Magic: [4]byte([]byte("DKIF")), Length: ivfHeaderBytes, Codec: [4]byte([]byte("MJPG")),
		Width: uint16(f.size.X), Height: uint16(f.size.Y), TicksPerSecond: 1000, Scale: 1, Frames: uint32(len(f.frames)),
	})
	for _, next := range f.frames {
		out = binary.LittleEndian.AppendUint32(out, uint32(len(next.jpeg)))
		out = binary.LittleEndian.AppendUint64(out, uint64(next.at.Milliseconds()))
		out = append(out, next.jpeg...)
	}
	return out
}

var errDamagedFrames = errors.New("the recorded frames are damaged")

func unmarshalClip(data []byte) (clip, error) {
	var header ivfHeader
	if _, err := binary.Decode(data, binary.LittleEndian, &header); err != nil {
		return clip{}, errDamagedFrames
	}
	f := clip{size: image.Pt(int(header.Width), int(header.Height))}
	data = data[ivfHeaderBytes:]
	for range header.Frames {
		if len(data) < ivfFrameBytes || uint64(len(data)-ivfFrameBytes) < uint64(binary.LittleEndian.Uint32(data)) {
			return clip{}, errDamagedFrames
		}
		end := ivfFrameBytes + int(binary.LittleEndian.Uint32(data))
		at := time.Duration(binary.LittleEndian.Uint64(data[4:])) * time.Millisecond
		f.frames = append(f.frames, frame{data[ivfFrameBytes:end], at})
		data = data[end:]
	}
	return f, nil
}

// lastFrameAsPNG is the last readable frame as a PNG, or nil.
func (f clip) lastFrameAsPNG() []byte {
	for _, last := range slices.Backward(f.frames) {
		picture, err := jpeg.Decode(bytes.NewReader(last.jpeg))
		if err != nil {
			continue
		}
		// The PNG encoder is several times faster on RGBA than on a JPEG's own colour model.
		rgba := image.NewRGBA(picture.Bounds())
		draw.Draw(rgba, rgba.Rect, picture, rgba.Rect.Min, draw.Src)
		var out bytes.Buffer
		if (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, rgba) == nil {
			return out.Bytes()
		}
	}
	return nil
}
