package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"retrial/specs"
)

// checked is a flag that refuses a bad value as it is parsed, wherever the value came from.
type checked[T any] struct {
	value *T
	kind  string
	text  string
	parse func(string) (T, error)
}

func (c *checked[T]) String() string { return c.text }
func (c *checked[T]) Type() string   { return c.kind }

func (c *checked[T]) Set(text string) error {
	value, err := c.parse(strings.TrimSpace(text))
	if err == nil {
		*c.value, c.text = value, text
	}
	return err
}

// durationFlag is a time with a unit. Its default is what value holds.
func durationFlag(cmd *cobra.Command, value *time.Duration, name, usage string) {
	text := ""
	if *value > 0 {
		text = value.String()
	}
	cmd.Flags().Var(&checked[time.Duration]{value, "time", text, specs.ParseDuration}, name, usage)
}

// countFlag is a whole number of at least least. Its default is what value holds.
func countFlag(cmd *cobra.Command, value *int, least int, name, usage string) {
	cmd.Flags().Var(&checked[int]{value, "n", strconv.Itoa(*value), func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < least {
			return 0, fmt.Errorf("write a whole number from %d up", least)
		}
		return n, nil
	}}, name, usage)
}

// choiceFlag is one of a few words. Its default is what value holds.
func choiceFlag[T ~string](cmd *cobra.Command, value *T, name, usage string, choices ...T) {
	var words []string
	for _, choice := range choices {
		words = append(words, string(choice))
	}
	wordFlag(cmd, &checked[T]{value, "word", string(*value), func(text string) (T, error) {
		word, err := oneOf(text, words)
		return T(word), err
	}}, name, usage, words)
}

// eitherFlag is one of two words, of which the first means true. Its default is what value holds.
func eitherFlag(cmd *cobra.Command, value *bool, name, usage, yes, no string) {
	words, current := []string{yes, no}, no
	if *value {
		current = yes
	}
	wordFlag(cmd, &checked[bool]{value, "word", current, func(text string) (bool, error) {
		word, err := oneOf(text, words)
		return word == yes, err
	}}, name, usage, words)
}

func wordFlag(cmd *cobra.Command, value pflag.Value, name, usage string, words []string) {
	cmd.Flags().Var(value, name, usage+": "+strings.Join(words, ", "))
	offer(cmd, name, words)
}

// choicesFlag is a list of a few words, separated by commas or given by repeating the flag.
func choicesFlag(cmd *cobra.Command, values *[]string, name, usage string, choices ...string) {
	wordFlag(cmd, &checked[[]string]{values, "list", "", func(text string) ([]string, error) {
		list := *values
		for item := range strings.SplitSeq(text, ",") {
			choice, err := oneOf(strings.TrimSpace(item), choices)
			if err != nil {
				return nil, err
			}
			if !slices.Contains(list, choice) {
				list = append(list, choice)
			}
		}
		return list, nil
	}}, name, usage, choices)
}

func oneOf(text string, choices []string) (string, error) {
	if choice := strings.ToLower(text); slices.Contains(choices, choice) {
		return choice, nil
	}
	return "", fmt.Errorf("use one of %s", strings.Join(choices, ", "))
}

func offer(cmd *cobra.Command, flag string, choices []string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// flagError adds the way out to an error in the command line.
func flagError(cmd *cobra.Command, err error) error {
	var unknown *pflag.NotExistError
	if errors.As(err, &unknown) {
		best, nearest := "", 4
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if distance := levenshtein.ComputeDistance(unknown.GetSpecifiedName(), flag.Name); distance < nearest {
				best, nearest = flag.Name, distance
			}
		})
		if best != "" && unknown.GetSpecifiedShortnames() == "" {
			return fmt.Errorf("%w\n  did you mean --%s?", err, best)
		}
	}
	return fmt.Errorf("%w\n  see: %s --help", err, cmd.CommandPath())
}
