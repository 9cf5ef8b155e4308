package eval

import (
	"math/big"
	"net"
	"regexp"

	"github.com/apparentlymart/go-cidr/cidr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

func networkFunctions() map[string]function.Function {
	return map[string]function.Function{
		"cidrhost":    define(inNetwork(hostOf), cty.String, cty.Number),
		"cidrnetmask": define(inNetwork(maskOf), cty.String),
		"cidrsubnet":  define(inNetwork(subnetOf), cty.String, cty.Number, cty.Number),
		"cidrsubnets": function.New(&function.Spec{
			Params:   []function.Parameter{{Type: cty.String}},
			VarParam: &function.Parameter{Type: cty.Number},
			Type:     function.StaticReturnType(cty.List(cty.String)),
			Impl:     func(args []cty.Value, _ cty.Type) (cty.Value, error) { return inNetwork(subnetsOf)(args) },
		}),
	}
}

// leadingZeros are those that Go refuses in an address, and Terraform reads as decimal.
var leadingZeros = regexp.MustCompile(`\b0+([0-9a-fA-F])`)

// inNetwork reads a function's arguments as a range and whole numbers.
func inNetwork(impl func(network *net.IPNet, numbers []*big.Int) (cty.Value, error)) implementation {
	return func(args []cty.Value) (cty.Value, error) {
		_, network, err := net.ParseCIDR(leadingZeros.ReplaceAllString(args[0].AsString(), "$1"))
		if err != nil {
			return cty.NilVal, errArgument
		}
		var numbers []*big.Int
		for _, arg := range args[1:] {
			number, accuracy := arg.AsBigFloat().Int(nil)
			if accuracy != big.Exact {
				return cty.NilVal, errArgument
			}
			numbers = append(numbers, number)
		}
		return impl(network, numbers)
	}
}

func hostOf(network *net.IPNet, numbers []*big.Int) (cty.Value, error) {
	host, err := cidr.HostBig(network, numbers[0])
	return cty.StringVal(host.String()), err
}

func maskOf(network *net.IPNet, _ []*big.Int) (cty.Value, error) {
	if network.IP.To4() == nil {
		return cty.NilVal, errArgument
	}
	return cty.StringVal(net.IP(network.Mask).String()), nil
}

func subnetOf(network *net.IPNet, numbers []*big.Int) (cty.Value, error) {
	if numbers[0].CmpAbs(big.NewInt(8*net.IPv6len)) > 0 {
		return cty.NilVal, errArgument
	}
	subnet, err := cidr.SubnetBig(network, int(numbers[0].Int64()), numbers[1])
	return cty.StringVal(subnet.String()), err
}

// subnetsOf lays ranges end to end, each at the first address that its size allows.
func subnetsOf(network *net.IPNet, extensions []*big.Int) (cty.Value, error) {
	const longestExtension = 32
	if len(extensions) == 0 {
		return cty.ListValEmpty(cty.String), nil
	}
	if length, _ := network.Mask.Size(); length == 0 { // Terraform finds no room in all addresses
		return cty.NilVal, errArgument
	}
	var subnets []cty.Value
	taken := new(big.Int) // in parts of the smallest size
	for _, extension := range extensions {
		if extension.Sign() <= 0 || extension.Cmp(big.NewInt(longestExtension)) > 0 {
			return cty.NilVal, errArgument
		}
		size := big.NewInt(1 << (longestExtension - extension.Int64()))
		index := new(big.Int).Add(taken, size)
		index.Sub(index, big.NewInt(1)).Div(index, size)
		subnet, err := subnetOf(network, []*big.Int{extension, new(big.Int).Set(index)}) // it changes them
		if err != nil {
			return cty.NilVal, err
		}
		subnets = append(subnets, subnet)
		taken.Mul(index, size).Add(taken, size)
	}
	return cty.ListVal(subnets), nil
}
