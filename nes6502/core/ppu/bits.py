"""The bits of the PPU's registers and of a sprite's attributes."""

# $2000
STEP_DOWN, SPRITE_TABLE, BACKGROUND_TABLE, TALL_SPRITES, NMI_ENABLED = 0x04, 0x08, 0x10, 0x20, 0x80
PATTERN_CHOICES = SPRITE_TABLE | BACKGROUND_TABLE | TALL_SPRITES

# $2001, below its three for emphasis
GREYSCALE, BACKGROUND_LEFT, SPRITES_LEFT, BACKGROUND, SPRITES = 0x01, 0x02, 0x04, 0x08, 0x10
RENDERING = BACKGROUND | SPRITES

# `v` and `t`, which are yyy NN YYYYY XXXXX: fine Y, the nametable, coarse Y and coarse X
HORIZONTAL, VERTICAL = 0x041F, 0x7BE0
A12 = 0x1000
PALETTE = 0x3F00

# A sprite's attributes, above its two for the palette
BEHIND, FLIP_X, FLIP_Y = 0x20, 0x40, 0x80
