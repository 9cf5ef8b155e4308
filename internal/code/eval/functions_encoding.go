package eval

import (
	"bytes"
	"compress/gzip"
	"crypto/rsa"
	"encoding/base64"
	"errors"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding/ianaindex"
)

// encodingFunctions are our own, since the library that has some of them logs what it cannot decode.
func encodingFunctions() map[string]function.Function {
	return map[string]function.Function{
		"base64encode":     textChange(inBase64),
		"base64decode":     define(decodeBase64, cty.String),
		"base64gzip":       define(gzipInBase64, cty.String),
		"urlencode":        textChange(url.QueryEscape),
		"textencodebase64": define(encodeText, cty.String, cty.String),
		"textdecodebase64": define(decodeText, cty.String, cty.String),
		"rsadecrypt":       define(decryptRSA, cty.String, cty.String),
		"uuidv5":           define(uuidOfName, cty.String, cty.String),
	}
}

func inBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func decodeBase64(args []cty.Value) (cty.Value, error) {
	decoded, err := base64.StdEncoding.DecodeString(args[0].AsString())
	if err != nil || !utf8.Valid(decoded) {
		return cty.NilVal, errArgument
	}
	return cty.StringVal(string(decoded)), nil
}

// gzipInBase64 flushes before it closes, which shows in Terraform's bytes.
func gzipInBase64(args []cty.Value) (cty.Value, error) {
	var packed strings.Builder
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write([]byte(args[0].AsString()))
	err = errors.Join(err, writer.Flush(), writer.Close())
	return cty.StringVal(inBase64(packed.String())), err
}

func encodeText(args []cty.Value) (cty.Value, error) {
	charset, err := ianaindex.IANA.Encoding(args[1].AsString())
	if err != nil || charset == nil {
		return cty.NilVal, errArgument
	}
	encoded, err := charset.NewEncoder().String(args[0].AsString())
	return cty.StringVal(inBase64(encoded)), err
}

func decodeText(args []cty.Value) (cty.Value, error) {
	charset, charsetErr := ianaindex.IANA.Encoding(args[1].AsString())
	encoded, err := base64.StdEncoding.DecodeString(args[0].AsString())
	if charsetErr != nil || charset == nil || err != nil {
		return cty.NilVal, errArgument
	}
	decoded, err := charset.NewDecoder().Bytes(encoded)
	if err != nil || bytes.ContainsRune(decoded, utf8.RuneError) {
		return cty.NilVal, errArgument
	}
	return cty.StringVal(string(decoded)), nil
}

func decryptRSA(args []cty.Value) (cty.Value, error) {
	encrypted, err := base64.StdEncoding.DecodeString(args[0].AsString())
	parsed, _ := ssh.ParseRawPrivateKey([]byte(args[1].AsString())) // a fault leaves it nil
	key, isRSA := parsed.(*rsa.PrivateKey)
	if err != nil || !isRSA {
		return cty.NilVal, errArgument
	}
	plain, err := rsa.DecryptPKCS1v15(nil, key, encrypted) //nolint:staticcheck // the function is defined so
	return cty.StringVal(string(plain)), err
}

func uuidOfName(args []cty.Value) (cty.Value, error) {
	namespace, isNamed := map[string]uuid.UUID{
		"dns": uuid.NameSpaceDNS, "url": uuid.NameSpaceURL, "oid": uuid.NameSpaceOID, "x500": uuid.NameSpaceX500,
	}[args[0].AsString()]
	var err error
	if !isNamed {
		namespace, err = uuid.Parse(args[0].AsString())
	}
	return cty.StringVal(uuid.NewSHA1(namespace, []byte(args[1].AsString())).String()), err
}
