package healing

import (
	"slices"
	"strings"
)

// An intent is a set of words that ask for the same thing. It decides whether a new label rewords the old one
// ("Apply", "Redeem") or replaces it ("Save", "Delete"). Words that are not listed prove nothing.
type intent struct {
	words string
	// mild words may come and go beside others without changing what a label asks for.
	mild bool
}

var intents = []intent{
	{words: "apply redeem use activate claim validate", mild: true},
	{words: "save apply update store keep submit confirm ok okay done", mild: true},
	{words: "submit send post go confirm finish complete done", mild: true},
	{words: "next continue proceed forward go", mild: true},
	{words: "start begin launch try started", mild: true},
	{words: "view show open see details more expand read learn", mild: true},
	{words: "search find lookup go", mild: true},
	{words: "choose select pick browse", mild: true},
	{words: "run execute", mild: true},
	{words: "add create new insert plus"},
	{words: "edit change modify rename update pencil"},
	{words: "accept agree allow approve yes ok okay"},
	{words: "pay buy purchase checkout order place"},
	{words: "delete remove erase destroy trash bin löschen entfernen supprimer eliminar borrar excluir elimina 削除 删除"},
	{words: "clear empty reset"}, {words: "reset restore defaults"},
	{words: "cancel close dismiss discard abort abbrechen annuler cancelar annulla キャンセル 取消"},
	{words: "back previous prev return"},
	{words: "reject decline deny refuse"},
	{words: "no not never without"},
	{words: "hide collapse less"},
	{words: "error failed failure retry again unavailable sold loading wait expired denied"},
	{words: "all every everything"},
	{words: "login"}, {words: "logout"}, {words: "register join"}, {words: "forgot forgotten lost"},
	{words: "skip later"}, {words: "undo revert restore"}, {words: "stop pause"}, {words: "archive"},
	{words: "publish"}, {words: "draft"}, {words: "preview"}, {words: "copy duplicate clone"}, {words: "share"},
	{words: "print"}, {words: "refund"}, {words: "wishlist favorites favourites"}, {words: "subscribe"},
	{words: "upload import attach"}, {words: "download export"}, {words: "enable"}, {words: "disable deactivate"},
	{words: "increase"}, {words: "decrease minus"}, {words: "upgrade"}, {words: "downgrade"},
	{words: "billing"}, {words: "shipping delivery"}, {words: "first given"}, {words: "last family surname"},
	{words: "current old"}, {words: "repeat retype confirmation"}, {words: "min minimum"}, {words: "max maximum"},
	{words: "phone telephone mobile"}, {words: "password passphrase"}, {words: "gift"},
}

// meanings maps a word to the indexes of its intents.
var meanings = func() map[string][]int {
	byWord := map[string][]int{}
	for i, intent := range intents {
		for word := range strings.FieldsSeq(intent.words) {
			byWord[word] = append(byWord[word], i)
		}
	}
	return byWord
}()

// echoed reports whether some word of label asks for what word does.
func echoed(word string, label []string) bool {
	return slices.ContainsFunc(label, func(other string) bool {
		return slices.ContainsFunc(meanings[word], func(i int) bool { return slices.Contains(meanings[other], i) })
	})
}

// sameIntent reports whether two labels have words that ask for the same thing.
func sameIntent(a, b []string) bool {
	return slices.ContainsFunc(a, func(word string) bool { return echoed(word, b) })
}

var prepositions = []string{"to", "for", "of", "from", "with", "in", "on", "as", "this"}

// objects picks the words of a label that say what it acts on.
func objects(label []string) []string {
	return slices.DeleteFunc(without(label, prepositions), func(word string) bool { return len(meanings[word]) > 0 })
}

// otherObject reports whether each label names a thing that the other does not, as "Delete photo" and "Delete account" do.
func otherObject(a, b []string) bool {
	return len(objects(without(a, b))) > 0 && len(objects(without(b, a))) > 0
}

// contradicts reports whether either label asks for something that the other does not.
func contradicts(a, b []string) bool { return adds(a, b) || adds(b, a) }

// opposes is contradicts for prose, in which a word of the lists may mean something else: each must ask for its own thing.
func opposes(a, b []string) bool { return adds(a, b) && adds(b, a) }

func adds(label, to []string) bool {
	return slices.ContainsFunc(without(label, to), func(word string) bool {
		for _, prefix := range []string{"un", "dis", "de"} {
			if stem, ok := strings.CutPrefix(word, prefix); ok && slices.Contains(to, stem) {
				return true
			}
		}
		mild := slices.ContainsFunc(meanings[word], func(i int) bool { return intents[i].mild })
		return len(meanings[word]) > 0 && !mild && !echoed(word, to)
	})
}
