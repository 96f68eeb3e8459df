package models

import "math"

// RoundScore keeps the four decimals that users see, so that thresholds act on what they see.
func RoundScore[F float32 | float64](score F) float64 { return math.Round(float64(score)*1e4) / 1e4 }
