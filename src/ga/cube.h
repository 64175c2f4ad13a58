/* Methods that move through a space of real numbers see every genome as a cube, from -1 to 1 along
 * each gene. Whole numbers and symbols cut their edge into equal parts, and a permutation is the
 * order of the coordinates. */
#ifndef ML_GA_CUBE_H
#define ML_GA_CUBE_H
#include "ga/genome.h"

/* `point` lies in the cube. `room` holds ml_genome_room items. Not for programs. */
void ml_cube_to_genes(const ml_genome *genome, const double *point, void *genes, int64_t *room);

/* A point that stands for these genes. */
void ml_cube_from_genes(const ml_genome *genome, const void *genes, double *point);

#endif
