        org $8000
        if 0
          if 1
            this is never read
          else
            db 0
          endif
        elseif LATER == 2
          db 1          ;= 01
        elseif 1
          db 0
        else
          db 0
        endif
        ifndef DEFAULT
DEFAULT = 5
        endif
        ifdef OTHER
        else
OTHER = 6
        endif
        db DEFAULT, OTHER ;= 05 06
        ifdef _ASM6F
          db 2          ;= 02
        endif
        ifdef Below
          db 3          ;= 03
        endif
Below:
LATER = 2
