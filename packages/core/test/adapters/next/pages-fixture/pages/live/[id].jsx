import { findName } from '../../catalog.js'

export const getStaticPaths = () => ({ paths: [], fallback: 'blocking' })
export const getStaticProps = async ({ params }) => ({ props: { name: await findName(params.id) } })
export default ({ name }) => <h1>{name}</h1>
