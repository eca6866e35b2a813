#include "machine.h"

enum state { ASLEEP, AIMING, FIRING, RESTING, BERSERK_AIMING, BERSERK_CHARGING };
typedef struct { struct instance base; long shots; enum state state; } SELF;

HANDLER(seeplayer)
{
    if (self->state == ASLEEP) {
        self->state = AIMING;
        GAME(sound, 2);
        GAME(turn, GAME(playerangle));
    }
}

HANDLER(playerhit)
{
    if (self->state >= BERSERK_AIMING) {
        GAME(sound, 2);
    } else if (self->state == ASLEEP) {
        seeplayer(PASS);
    } else if (self->base.energy <= 50) {
        self->state = BERSERK_AIMING;
        GAME(turn, GAME(playerangle));
    }
}

HANDLER(hitplayer)
{
    if (self->state >= BERSERK_AIMING)
        self->base.energy += 5;
}

HANDLER(endturn)
{
    if (self->state == AIMING) {
        self->shots = 3;
        self->state = FIRING;
        GAME(fire);
    } else if (self->state == BERSERK_AIMING) {
        self->state = BERSERK_CHARGING;
        GAME(forward, 64);
        GAME(fire);
    }
}

HANDLER(endfire)
{
    if (self->state != FIRING)
        return;
    if (--self->shots > 0) {
        GAME(fire);
    } else {
        self->state = RESTING;
        GAME(pause, 10 + GAME(random, 20));
    }
}

HANDLER(endpause)
{
    if (self->state == RESTING) {
        self->state = AIMING;
        GAME(turn, GAME(playerangle));
    }
}

HANDLER(endforward)
{
    if (self->state == BERSERK_CHARGING) {
        self->state = BERSERK_AIMING;
        GAME(turn, GAME(playerangle));
    }
}

TABLE(boss) = {
    ON(seeplayer, seeplayer), ON(playerhit, playerhit), ON(hitplayer, hitplayer),
    ON(endturn, endturn),     ON(endfire, endfire),     ON(endpause, endpause),
    ON(endforward, endforward),
};
const struct bmcl_object bmcl_toplevel[] = {{"boss", boss}, {0, 0}};
const unsigned long bmcl_sizes[] = {sizeof(SELF)};
