"""From essays to the card in one go: a preset of the steps of a study."""
