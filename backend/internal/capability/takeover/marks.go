package takeover

import (
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/plugins"
	"dsh-keeper/backend/internal/store/state"
)

// marksOffers are the stars and locks in this home that would go with a plugin's file.
func marksOffers(current *change.State) (offers []*Offer) {
	stars := &Offer{ID: plugins.Forge + "-stars", Plugin: plugins.Forge, keep: state.KeepFavorites}
	locks := &Offer{ID: plugins.SessionTools + "-locks", Plugin: plugins.SessionTools, keep: state.KeepLocks}
	for _, c := range current.Conversations {
		starred, locked := current.Marks.OnlyInPlugins(c.ID)
		if starred {
			stars.Marked = append(stars.Marked, c.ID)
		}
		if locked {
			locks.Marked = append(locks.Marked, c.ID)
		}
	}
	for _, offer := range []*Offer{stars, locks} {
		if len(offer.Marked) > 0 {
			offers = append(offers, offer)
		}
	}
	return offers
}
