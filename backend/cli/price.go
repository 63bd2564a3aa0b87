package cli

import (
	"errors"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// priceFlag takes a price as the window does. A comma is refused, because it may mark decimals or thousands.
type priceFlag float64

func (*priceFlag) Type() string { return "P" }

func (*priceFlag) String() string { return "" }

func (p *priceFlag) Set(typed string) error {
	// A Chinese keyboard gives full-width digits and stops.
	price, err := strconv.ParseFloat(strings.TrimSpace(strings.ReplaceAll(norm.NFKC.String(typed), "。", ".")), 64)
	if err != nil {
		return errors.New("write a price like 2.5, with a point for decimals and no comma or currency sign")
	}
	*p = priceFlag(price)
	return nil
}
