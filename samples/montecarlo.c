/* The price of an option, by Monte Carlo simulation of many paths of its stock.
 *
 * The random numbers of <hpf.h> have no state: each is a function of a seed, a stream and a counter. Here the
 * stream is the path and the counter is the day, so a path is the same whichever processor follows it.
 *
 *     hpfcc -mode=mpi -O3 -march=native samples/montecarlo.c -o montecarlo -lm
 *     cc -I include -O3 -march=native samples/montecarlo.c -o montecarlo -lm
 */
#include <hpf.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { PATHS = 200000, DAYS = 30 };

static const double spot = 100, strike = 102, rate = 0.05, volatility = 0.3, years = DAYS / 365.0;

/* The logarithm of each path's price. */
static double level[PATHS];
#pragma hpf distribute level[block]

/* Black and Scholes's closed form. */
static double exact_price(void) {
    const double spread = volatility * sqrt(years);
    const double d = (log(spot / strike) + rate * years) / spread + spread / 2;
    return (spot * erfc(-d / sqrt(2)) - strike * exp(-rate * years) * erfc((spread - d) / sqrt(2))) / 2;
}

int main(int argc, char **argv) {
    const unsigned long seed = argc > 1 ? strtoul(argv[1], NULL, 10) : 1;
    const double drift = (rate - volatility * volatility / 2) * years / DAYS;
    const double shock = volatility * sqrt(years / DAYS);

#pragma hpf independent
    for (int path = 0; path < PATHS; path++)
        level[path] = log(spot);
    for (int day = 0; day < DAYS; day++) {
#pragma hpf independent
        for (int path = 0; path < PATHS; path++)
            level[path] += drift + shock * hpf_random_normal(seed, path, day);
    }

    double sum = 0, squares = 0;
    long paying = 0;
#pragma hpf independent reduction(sum, squares, paying)
    for (int path = 0; path < PATHS; path++) {
        const double payoff = exp(-rate * years) * fmax(exp(level[path]) - strike, 0);
        sum += payoff;
        squares += payoff * payoff;
        paying += payoff > 0;
    }

    const double price = sum / PATHS, error = sqrt((squares / PATHS - price * price) / PATHS);
    const int is_right = fabs(price - exact_price()) < 5 * error;
    printf("%ld of %d paths pay\n", paying, PATHS);
    printf("price %.4f +- %.4f, exactly %.4f: %s\n", price, error, exact_price(),
           is_right ? "right" : "wrong");
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
