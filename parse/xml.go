package parse

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
)

// maxXMLDepth is far beyond any real queue tree.
const maxXMLDepth = 100

// An element is a node of an XML document.
type element struct {
	name       string
	attributes map[string]string
	text       string
	children   []*element
	offset     int64 // of its opening tag
}

func (e *element) child(name string) *element {
	for _, child := range e.children {
		if child.name == name {
			return child
		}
	}
	return nil
}

// xmlSettings reads a Hadoop configuration or a FairScheduler allocation file. For the latter it
// also returns the file's usual name. Errors begin with a line number.
func xmlSettings(data []byte) (settings []setting, file string, err error) {
	top, err := readXML(data)
	if err != nil {
		return nil, "", err
	}
	if len(top.children) == 0 {
		return nil, "", errors.New("1: the XML has no element")
	}
	switch root := top.children[0]; root.name {
	case "allocations":
		return allocationSettings([]setting{{key: root.name, offset: root.offset}}, root, ""), "fair-scheduler.xml", nil
	case "configuration", "property":
		return properties(nil, top), "", nil
	default:
		return nil, "", fmt.Errorf("1: <%s> is neither a Hadoop <configuration> nor FairScheduler <allocations>", root.name)
	}
}

// readXML returns an element whose children are the document's top-level elements.
// encoding/xml expands no entities that a document defines, and fetches nothing.
func readXML(data []byte) (*element, error) {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	// Text is UTF-8 by now, whatever its declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	open := []*element{{}}
	for {
		offset := decoder.InputOffset()
		token, err := decoder.Token()
		line, _ := decoder.InputPos()
		var syntaxError *xml.SyntaxError
		switch {
		case errors.Is(err, io.EOF):
			return open[0], nil
		case errors.As(err, &syntaxError):
			return nil, fmt.Errorf("%d: malformed XML: %s", syntaxError.Line, syntaxError.Msg)
		case err != nil:
			return nil, fmt.Errorf("%d: malformed XML: %w", line, err)
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			if len(open) > maxXMLDepth {
				return nil, fmt.Errorf("%d: elements are nested more than %d deep", line, maxXMLDepth)
			}
			child := &element{name: token.Name.Local, attributes: map[string]string{}, offset: offset}
			for _, attribute := range token.Attr {
				child.attributes[attribute.Name.Local] = strings.TrimSpace(attribute.Value)
			}
			parent.children = append(parent.children, child)
			open = append(open, child)
		case xml.EndElement:
			parent.text = strings.TrimSpace(parent.text)
			open = open[:len(open)-1]
		case xml.CharData:
			if len(parent.children) == 0 {
				parent.text += string(token)
			}
		}
	}
}

func properties(settings []setting, parent *element) []setting {
	for _, e := range parent.children {
		if e.name != "property" {
			settings = properties(settings, e)
			continue
		}
		s := setting{key: e.attributes["name"], value: e.attributes["value"], offset: e.offset}
		if name := e.child("name"); name != nil {
			s.key, s.offset = name.text, name.offset
		}
		if value := e.child("value"); value != nil {
			s.value = value.text
		}
		if s.key != "" && s.value != "" { // Hadoop treats an empty value as unset
			settings = append(settings, s)
		}
	}
	return settings
}

// allocationSettings flattens the elements under a queue, or under the root if queue is empty.
// A queue is itself the setting "queue", and a user's limit is "user.NAME.ELEMENT".
func allocationSettings(settings []setting, parent *element, queue string) []setting {
	for _, e := range parent.children {
		name := e.attributes["name"]
		switch e.name {
		case "queue", "pool":
			path := queue + "." + name
			if queue == "" {
				path = strings.TrimSuffix("root."+name, ".root")
			}
			settings = append(settings, setting{queue: path, key: "queue", value: e.attributes["type"], offset: e.offset})
			settings = allocationSettings(settings, e, path)
		case "user":
			for _, limit := range e.children {
				settings = append(settings, setting{queue: queue, key: "user." + name + "." + limit.name, value: limit.text, offset: limit.offset})
			}
		default:
			settings = append(settings, setting{queue: queue, key: e.name, value: e.text, offset: e.offset})
		}
	}
	return settings
}
