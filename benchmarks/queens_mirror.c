/* The peer for counting queens: the ordinary bitboard search, halved by mirror symmetry. */
#include <stdio.h>
#include <stdlib.h>

static unsigned all_rows;

static unsigned long long count(unsigned taken, unsigned rising, unsigned falling) {
    if (taken == all_rows) return 1;
    unsigned long long found = 0;
    for (unsigned safe = all_rows & ~(taken | rising | falling); safe; safe &= safe - 1) {
        unsigned row = safe & -safe;
        found += count(taken | row, (rising | row) << 1, (falling | row) >> 1);
    }
    return found;
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    int n = atoi(argv[1]);
    unsigned long long total = 0;
    all_rows = (1u << n) - 1;
    for (int first = 0; 2 * first < n; first++) {
        unsigned row = 1u << first;
        total += (2 * first + 1 == n ? 1 : 2) * count(row, row << 1, row >> 1);
    }
    printf("%llu\n", total);
    return 0;
}
