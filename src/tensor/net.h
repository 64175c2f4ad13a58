/* A whole net as one operation on tensors. */
#ifndef ML_TENSOR_NET_H
#define ML_TENSOR_NET_H
#include "neural/net.h"
#include "tensor/tensor.h"

/* Its settings are `net`. The first input is {rows, ...}, and the others hold all the net's
 * weights, in order: they are the tensors that ml_net_lender lends. */
extern const ml_operation ml_net_operation;

/* For a tensor over some of the net's weights. Retain the net once that tensor exists. */
ml_lender ml_net_lender(ml_net *net);

#endif
