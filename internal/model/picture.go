package model

// A Picture is what a finding's page draws.
type Picture struct{}
