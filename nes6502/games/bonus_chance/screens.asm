; The two screens, typed as they appear: a character is a tile. Capitals, digits and
; signs are the font. The rest are in trim.tiles and the two border files:
;
;   a-h  the cabinet     q-t  a gem      v  a heart      x    a rule
;   i-p  a reel window   u    a coin     w  a cherry     y-|  the border
;
; Under each screen is its colour map, a palette number for each 2 x 2 tiles.
;
; Each icon has a palette, and everything else borrows one of the four. Colour 0 is the
; backdrop in all of them, and outlines the icons. Colour 3 is always white, so text and
; the reels' paper look the same whichever palette they fall under.

        if SMB2
BACKDROP = $0F                  ; black
        else
BACKDROP = $0A                  ; deep green
        endif

Palettes:
        db BACKDROP, $16, $2A, $30      ; cherry: red, leaf green
        db BACKDROP, $27, $37, $30      ; star or big veggie: amber, pale gold
        db BACKDROP, $1A, $2A, $30      ; veggie: two greens
        db BACKDROP, $12, $21, $30      ; snifit: two blues

Screen:
        if SMB2
        db "yzyzyzyzyzyzyzyzyzyzyzyzyzyzyzyz"
        db "{|{|{|{|{|{|{|{|{|{|{|{|{|{|{|{|"
        db "yz                            yz"
        db "{|                            {|"
        db "yz                            yz"
        db "{|                            {|"
        db "yz                            yz"
        db "{|                            {|"
        db "yz  u COINS      v LIVES      yz"
        db "{|                            {|"
        db "yz  abbbbbbbbbbbbbbbbbbbbbbc  yz"
        db "{|  dijjjjk  ijjjjk  ijjjjke  {|"
        db "yz  dl    m  l    m  l    me  yz"
        db "{|  dl    mqrl    mqrl    me  {|"
        db "yz  dl    mstl    mstl    me  yz"
        db "{|  dl    m  l    m  l    me  {|"
        db "yz  dnoooop  noooop  noooope  yz"
        db "{|  fggggggggggggggggggggggh  {|"
        db "yz                            yz"
        db "{|                            {|"
        db "yz                            yz"
        db "{|                            {|"
        db "yz                            yz"
        db "{|  xxxxxxxxxxxxxxxxxxxxxxxx  {|"
        db "yz   www ", '0'+PAY_THREE_CHERRIES, "UP    ww-     ", '0'+PAY_TWO_CHERRIES
        db "UP   yz"
        db "{|                            {|"
        db "yz   w-- ", '0'+PAY_ONE_CHERRY, "UP    3 ALIKE ", '0'+PAY_THREE_ALIKE
        db "UP   yz"
        db "{|                            {|"
        db "yzyzyzyzyzyzyzyzyzyzyzyzyzyzyzyz"
        db "{|{|{|{|{|{|{|{|{|{|{|{|{|{|{|{|"

        db "0123012301230123"
        db "1111111111111110"
        db "2111111111111111"
        db "3111111111111112"
        db "0111111101111113"
        db "1111111111111110"
        db "2111111111111111"
        db "3111111111111112"
        db "0111111111111113"
        db "1111111111111110"
        db "2111111111111111"
        db "3333333333333332"
        db "0000000000000003"
        db "1000000000000000"
        db "2301230123012301"
        else
        db "yyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyy"
        db "zzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzz"
        db "                                "
        db "                                "
        db "                                "
        db "                                "
        db "                                "
        db "                                "
        db "    u COINS      v LIVES        "
        db "                                "
        db "    abbbbbbbbbbbbbbbbbbbbbbc    "
        db "    dijjjjk  ijjjjk  ijjjjke    "
        db "    dl    m  l    m  l    me    "
        db "    dl    mqrl    mqrl    me    "
        db "    dl    mstl    mstl    me    "
        db "    dl    m  l    m  l    me    "
        db "    dnoooop  noooop  noooope    "
        db "    fggggggggggggggggggggggh    "
        db "                                "
        db "                                "
        db "                                "
        db "                                "
        db "                                "
        db "                                "
        db "                                "
        db "                                "
        db "                                "
        db "                                "
        db "{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{{"
        db "yyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyy"

        db "2222222222222222"
        db "1111111111111111"
        db "1111111111111111"
        db "1111111111111111"
        db "1111111101111111"
        db "1111111111111111"
        db "1111111111111111"
        db "1111111111111111"
        db "1111111111111111"
        db "1111111111111111"
        db "1111111111111111"
        db "1111111111111111"
        db "1111111111111111"
        db "1111111111111111"
        db "2222222222222222"
        endif
