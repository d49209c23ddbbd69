package demo

import "fmt"

type product struct {
	ID, Name, Detail string
	Price            cents
}

type cents int

func (c cents) String() string { return fmt.Sprintf("$%d.%02d", c/100, c%100) }

func (c cents) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

var products = []product{
	{"beans", "House blend", "Whole beans, 500 g", 1800},
	{"kettle", "Pouring kettle", "Brushed steel, 0.9 l", 6400},
	{"mug", "Stoneware mug", "Hand glazed, 350 ml", 1800},
}

// cart is what the page asks a price for.
type cart struct {
	Quantities map[string]int `json:"quantities"`
	Coupon     string         `json:"coupon"`
	Express    bool           `json:"express"`
}

type quote struct {
	Subtotal cents  `json:"subtotal"`
	Discount cents  `json:"discount"`
	Delivery cents  `json:"delivery"`
	Total    cents  `json:"total"`
	Notice   string `json:"notice"`
}

func firstCart() cart { return cart{Quantities: map[string]int{"beans": 1, "kettle": 1, "mug": 1}} }

func (c cart) quote() quote {
	var q quote
	for _, p := range products {
		q.Subtotal += p.Price * cents(c.Quantities[p.ID])
	}
	// That save10 is not taken for SAVE10 is the shop's known issue.
	if percent := map[string]cents{"SAVE10": 10, "MEMBER20": 20}[c.Coupon]; percent > 0 {
		q.Discount, q.Notice = q.Subtotal*percent/100, "Coupon "+c.Coupon+" applied"
	} else if c.Coupon != "" {
		q.Notice = "We don't know that coupon"
	}
	if c.Express {
		q.Delivery = 900
	}
	q.Total = q.Subtotal - q.Discount + q.Delivery
	return q
}
